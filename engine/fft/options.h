#pragma once

// The workload's settings, and what they ask for.

#include "engine/arrays/npy.h"
#include "engine/fft/method.h"

namespace isobar::engine::fft {

std::vector<Parameter> parameters();

/// A file is transformed in its own precision, and integers in FP64, as NumPy does.
Settings::Values withFilePrecision(Settings::Values given);

struct Options {
  Problem problem;
  Method method;
  bool isImage;
  std::optional<NpyFile> input;
  std::optional<NpyFile> responseFile;
  double cutoff = 0;
  std::vector<std::int64_t> outputShape;
  /// With what was chosen filled in.
  Settings::Values settings;

  /// Reads only the files' headers. Throws InputError.
  Options(const Device& device, const Settings& given);

  /// Empty unless the problem is a filter.
  Response response() const;

 private:
  void takeSidesFromFile(const Settings& given);
};

}  // namespace isobar::engine::fft
