#pragma once

namespace isobar::engine::olam {

/// What a run has beyond dry air over flat ground. They decide its kernels and its memory.
struct Features {
  bool isShaved = false;  ///< Terrain cuts the cells.
  bool hasBed = false;    ///< Shallow water lies over terrain.
  bool isForced = false;
  bool isMoist = false;
  int tracers = 0;  ///< With the kinds of water.
};

}  // namespace isobar::engine::olam
