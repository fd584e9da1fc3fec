#include "engine/olam/variants.h"

namespace isobar::engine::olam {
namespace {

struct Rung {
  Variant variant;
  void (*apply)(Method&) = [](Method&) {};
};

constexpr Method kFoot{.isThreadPerColumn = true, .isOrdered = false, .solve = Solve::InPhases, .usesGraph = false};

std::vector<Rung> rungs() {
  constexpr auto kCuda = Backend::Cuda;
  return {
      {{"serial",
        "One CPU thread, with a loop over the whole mesh for each operation.",
        Backend::Serial,
        "fp64",
        {"busy_threads"}}},
      {{"openmp", "Every core takes a share of each loop.", Backend::OpenMp, "fp64", {"busy_threads"}}},
      {{"first-port",
        "Each loop is a kernel with a thread for each column, and the state is copied there and back "
        "for every step.",
        kCuda,
        "fp64",
        {"copying"}},
       [](Method& method) { method.livesOnHost = true; }},
      {{"resident", "The state stays on the GPU.", kCuda, "fp64", {"copied"}},
       [](Method& method) { method.livesOnHost = false; }},
      {{"coalesced",
        "Neighbouring threads take neighbouring levels, so a warp reads whole lines of memory.",
        kCuda,
        "fp64",
        {"sectors_a_request"}},
       [](Method& method) { method.isThreadPerColumn = false; }},
      {{"ordered-mesh",
        "Cells are numbered along a Hilbert curve, so their neighbours are already in cache.",
        {},
        "fp64",
        {"l2_traffic", "near_neighbours"}},
       [](Method& method) { method.isOrdered = true; }},
      {{"fused",
        "The five phases of the column solve are one kernel, which reads its values back while they are "
        "fresh.",
        {},
        "fp64",
        {"dram_traffic", "fewest_bytes"}},
       [](Method& method) { method.solve = Solve::Fused; }},
      {{"shared-memory",
        "The column's matrix lies in shared memory, and never reaches DRAM.",
        kCuda,
        "fp64",
        {"dram_traffic", "fewest_bytes"}},
       [](Method& method) { method.solve = Solve::InSharedMemory; }},
      {{"registers",
        "A warp keeps its columns in registers and solves them by cyclic reduction, with no barrier.",
        kCuda,
        "fp64",
        {"barrier_stalls"}},
       [](Method& method) { method.solve = Solve::InRegisters; }},
      {{"graph", "A whole step is launched as one CUDA graph.", kCuda, "fp64", {"launch_calls"}},
       [](Method& method) { method.usesGraph = true; }},
      {{"fp32",
        "Single precision halves the bytes. Departures from a reference column keep it accurate.",
        {},
        "fp32",
        {"dram_traffic", "fewest_bytes"}}},
      {{"tuned", "Each kernel has the launch shape that measured fastest on this device.", {}, "fp32", {"reshaped"}}},
  };
}

}  // namespace

std::vector<Variant> variants() {
  std::vector<Variant> all;
  for (Rung& rung : rungs()) all.push_back(std::move(rung.variant));
  return all;
}

Method methodOf(const std::string& variant) {
  Method method = kFoot;
  for (const Rung& rung : rungs()) {
    rung.apply(method);
    if (rung.variant.name == variant) break;
  }
  return method;
}

}  // namespace isobar::engine::olam
