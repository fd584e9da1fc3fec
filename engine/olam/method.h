#pragma once

namespace isobar::engine::olam {

/// Where the phases of the column solve leave their values for each other.
enum class Solve {
  InPhases,  ///< In main memory, with a kernel for each phase.
  Fused,     ///< One kernel: in the GPU's main memory, or in a CPU thread's own small block.
  InSharedMemory,
  InRegisters,
};

/// How a step is computed. Apart from rounding, none of it changes what is computed. The defaults are the fastest.
struct Method {
  bool livesOnHost = false;  ///< The state goes to the GPU for each step, and comes back.
  bool isThreadPerColumn = false;
  bool isOrdered = true;  ///< Cells follow a Hilbert curve, rather than the order in which the mesh was built.
  Solve solve = Solve::InRegisters;
  bool usesGraph = true;
};

}  // namespace isobar::engine::olam
