#include "engine/fft/options.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "engine/core/error.h"
#include "engine/fft/signal_batch.h"

namespace isobar::engine::fft {
namespace {

constexpr double kLargestBatch = 2e9;

/// More points than the caches hold, unless the method would take too long over them.
std::int64_t usualBatch(const Device& device, const Problem& problem, Method method) {
  const double points = device.backend == Backend::Cuda ? 1 << 24 : 1 << 21;
  const double most = method == Method::PlainSum ? plainSumBudget(device) / problem.points() : points;
  return static_cast<std::int64_t>(std::max(1.0, std::min(points, most) / problem.points()));
}

}  // namespace

std::vector<Parameter> parameters() {
  using Kind = Parameter::Kind;
  return {{.name = "transform",
           .label = "Transform",
           .help = "By NumPy's names: i is the inverse, r is of a real signal, and 2 is of an image",
           .kind = Kind::Choice,
           .fallback = "fft",
           .choices = {"fft", "ifft", "rfft", "irfft", "filter", "fft2", "ifft2", "rfft2", "irfft2", "filter2"}},
          {.name = "size",
           .label = "Length",
           .help = "Points in each signal, or in each row of an image; by default 1024, or 256 for an image",
           .minimum = 1,
           .maximum = kLongestTransform},
          {.name = "rows",
           .label = "Rows",
           .help = "Rows of each image; by default it is square",
           .minimum = 1,
           .maximum = kLongestTransform,
           .onlyWith = {"fft2", "ifft2", "rfft2", "irfft2", "filter2"}},
          {.name = "batch",
           .label = "Batch",
           .help = "Transforms in each step; by default enough to outgrow the caches",
           .minimum = 1,
           .maximum = kLargestBatch},
          {.name = "cutoff",
           .label = "Cut-off",
           .help = "The most cycles that a filter passes; by default a 32nd of the length",
           .kind = Kind::Real,
           .minimum = 0,
           .maximum = kLongestTransform,
           .onlyWith = {"filter", "filter2"}},
          {.name = "response",
           .label = "Response",
           .help = "A .npy file with a filter's factor for each frequency, in place of a cut-off",
           .kind = Kind::Array,
           .onlyWith = {"filter", "filter2"}},
          {.name = "input",
           .label = "Input",
           .help = "A .npy file to transform along its last axis, or its last two",
           .kind = Kind::Array},
          precisionParameter(),
          variantParameter(variants())};
}

Settings::Values withFilePrecision(Settings::Values given) {
  if (!given["input"].empty() && given["precision"].empty())
    given["precision"] = NpyFile(given["input"]).layout().type->elements == Elements::Float32 ? "fp32" : "fp64";
  return given;
}

Options::Options(const Device& device, const Settings& given)
    : method(methodNamed(given.text(kVariant))),
      isImage(given.text("transform").ends_with('2')),
      settings(given.values()) {
  const std::string& name = given.text("transform");
  problem.operation = name.starts_with("filter") ? Operation::Filter
                      : name[0] == 'i'           ? Operation::Inverse
                                                 : Operation::Forward;
  problem.isReal = name.find("rfft") != std::string::npos;
  if (given.has("input")) {
    takeSidesFromFile(given);
  } else {
    problem.length = given.has("size") ? static_cast<int>(given.integer("size")) : isImage ? 256 : 1024;
    problem.rows = given.has("rows") ? static_cast<int>(given.integer("rows")) : isImage ? problem.length : 1;
  }
  if (std::int64_t{problem.rows} * problem.length > kLongestTransform) {
    throw InputError(fmt::format("An image of {} × {} has more than the limit of {} points.", problem.rows,
                                 problem.length, kLongestTransform));
  }
  if (!input) {
    problem.batch = given.has("batch") ? given.integer("batch") : usualBatch(device, problem, method);
    outputShape = isImage ? std::vector<std::int64_t>{problem.batch, problem.rows, 0}
                          : std::vector<std::int64_t>{problem.batch, 0};
  }
  outputShape.back() = problem.operation == Operation::Inverse ? problem.length : problem.frequencies();
  settings["size"] = std::to_string(problem.length);
  settings["batch"] = std::to_string(problem.batch);
  if (isImage) settings["rows"] = std::to_string(problem.rows);
  if (problem.operation != Operation::Filter) return;

  if (!given.has("response")) {
    cutoff = given.has("cutoff") ? given.real("cutoff") : problem.length / 32.0;
    settings["cutoff"] = fmt::format("{}", cutoff);
    return;
  }
  if (given.has("cutoff")) throw InputError("A filter takes a cutoff or a response, not both.");
  const ArrayLayout& layout = responseFile.emplace(given.text("response")).layout();
  const ArrayLayout wanted{{outputShape.end() - (isImage ? 2 : 1), outputShape.end()}};
  if (layout.shape != wanted.shape) {
    throw InputError(fmt::format("{} has the shape {}, and this filter needs {}.", given.text("response"),
                                 layout.shapeText(), wanted.shapeText()));
  }
}

void Options::takeSidesFromFile(const Settings& given) {
  const ArrayLayout& layout = input.emplace(given.text("input")).layout();
  const auto require = [&](bool holds, const std::string& why) {
    if (!holds) throw InputError(fmt::format("{} has the shape {}{}.", given.text("input"), layout.shapeText(), why));
  };
  const std::string& name = given.text("transform");
  require(layout.elements() > 0, ", so there is nothing to transform");
  require(std::ssize(layout.shape) >= (isImage ? 2 : 1),
          fmt::format(", and {} needs {}", name, isImage ? "two axes" : "an axis"));
  if (layout.isComplex && problem.isReal && problem.operation == Operation::Forward)
    throw InputError(fmt::format("{} holds complex numbers, and {} takes real ones.", given.text("input"), name));

  const std::int64_t last = layout.shape.back();
  const std::int64_t rows = isImage ? layout.shape.end()[-2] : 1;
  const std::int64_t batch = layout.elements() / last / rows;
  std::int64_t length = last;
  if (problem.isReal && problem.operation == Operation::Inverse) {
    // Half a spectrum does not tell an even length from the next odd one.
    length = given.has("size") ? given.integer("size") : std::max<std::int64_t>(1, 2 * last - 2);
    require(length / 2 + 1 == last,
            fmt::format(", so the size is {} or {}, not {}", 2 * last - 2, 2 * last - 1, length));
  }
  require(length * rows <= kLongestTransform,
          fmt::format(", and a transform has at most {} points", kLongestTransform));
  require(batch <= static_cast<std::int64_t>(kLargestBatch), fmt::format(", and a batch is at most {}", kLargestBatch));
  for (const auto& [setting, value] : {std::pair{"size", length}, {"rows", rows}, {"batch", batch}}) {
    if (given.has(setting))
      require(given.integer(setting) == value,
              fmt::format(", which makes the {} {}, not {}", setting, value, given.text(setting)));
  }
  problem.length = static_cast<int>(length);
  problem.rows = static_cast<int>(rows);
  problem.batch = batch;
  outputShape = layout.shape;
}

Response Options::response() const {
  if (!responseFile) return problem.operation == Operation::Filter ? lowPass(problem, cutoff) : Response();
  const std::size_t size = sizeof(double) * (responseFile->layout().isComplex ? 2 : 1);
  return
      [size, bytes = std::make_shared<std::vector<std::byte>>(responseFile->read(numberTypeOf<double>()))](int index) {
        double parts[2] = {};
        std::memcpy(parts, &(*bytes)[index * size], size);
        return std::complex(parts[0], parts[1]);
      };
}

}  // namespace isobar::engine::fft
