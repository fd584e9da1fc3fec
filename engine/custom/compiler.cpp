#include "engine/custom/compiler.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <sstream>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/custom/assembler.h"
#include "engine/custom/signature.h"
#include "engine/exec/nvrtc.h"

namespace isobar::engine::custom {
namespace {

/// The source with a stamper as the first statement of each kernel. Line numbers stay as they were.
std::string instrumented(std::string source) {
  const std::vector<Signature> kernels = findKernels(source);
  for (auto kernel = kernels.rbegin(); kernel != kernels.rend(); ++kernel) {
    source.insert(kernel->bodyStart,
                  fmt::format(" const ::isobar::engine::BlockStamper<true> isobarStamper(::{});", kStampsSymbol));
  }
  std::string header =
#include "block_stamp.inc"
      ;
  header.erase(0, header.find('\n'));  // Its #pragma once.
  return fmt::format("{}\n__constant__ isobar::engine::BlockStamp* {};\n#line 1\n{}", header, kStampsSymbol, source);
}

/// Takes ptxas's figures for one kernel out of the log, which leaves the errors and warnings.
void readLog(const std::string& log, const std::string& symbol, BuildReport& report) {
  static const std::regex kFigure("(\\d+) (registers|bytes spill stores)");
  std::istringstream lines(log);
  bool isOurs = false;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("ptxas info") && line.find("bytes stack frame") == std::string::npos) {
      if (!line.empty()) report.log += line + "\n";
    } else if (line.find("Compiling entry function") != std::string::npos) {
      isOurs = line.find("'" + symbol + "'") != std::string::npos;
    } else if (std::smatch figure; isOurs && std::regex_search(line, figure, kFigure)) {
      (figure[2] == "registers" ? report.registers : report.spilledBytes) +=
          parseNumber<int>(figure.str(1)).value_or(0);
    }
  }
}

void addCheckedBuild(Binary& binary, AddressRange arrays, const std::string& file) {
  const CheckedPtx checked = checkedPtx(binary.report.ptx, binary.symbol, arrays, file);
  binary.habits = checked.habits;
  try {
    // A block of any size can have 64 registers a thread, so this one launches wherever the plain one does.
    binary.checkedCubin = assemble(checked, std::max(64, binary.report.registers));
  } catch (const CompileError& error) {
    binary.report.succeeded = false;
    binary.report.log =
        fmt::format("error: its checked build failed ({}); check = false runs it without one\n", error.what());
  }
}

}  // namespace

CompileJob::CompileJob(const Description& description, const Launch& launch, const BlockShape& shape,
                       const std::string& target)
    : kernel(launch.kernel), options{"--gpu-architecture=" + target, "--ptxas-options=-v"} {
  options.insert(options.end(), description.options.begin(), description.options.end());
  const std::string& source = description.source;
  const bool hasHeaders = source.find("include") != std::string::npos || description.options.size() > 1;
  for (const auto& [name, value] : description.tunablesAt(shape)) {
    const auto inTemplate = [&name = name](const Launch& which) {
      const std::size_t open = std::min(which.kernel.find('<'), which.kernel.size());
      return std::regex_search(which.kernel.substr(open), std::regex("\\b" + name + "\\b"));
    };
    if (name == kMaxRegisters) {
      options.push_back("--maxrregcount=" + value);
    } else if (inTemplate(description.launch) || (description.reference && inTemplate(*description.reference))) {
      kernel = std::regex_replace(kernel, std::regex("\\b" + name + "\\b"), value);
    } else if (name != kCarveout && (hasHeaders || source.find(name) != std::string::npos)) {
      options.push_back(fmt::format("-D{}={}", name, value));
    }
  }
}

std::string CompileJob::key() const { return fmt::format("{}\n{}\n{}", kernel, stamps, fmt::join(options, "\n")); }

void Binary::require() const {
  if (report.succeeded) return;
  const std::size_t error = std::min(report.log.find("error"), report.log.size());
  const std::size_t start = report.log.rfind('\n', error) + 1;
  const std::string line = report.log.substr(start, report.log.find('\n', error) - start);
  throw CompileError(
      line.find("__nv_name_map") == std::string::npos
          ? "The kernel does not compile: " + line + "."
          : fmt::format("{} has no such kernel:{}.", report.sourcePath, line.substr(line.rfind(':') + 1)));
}

Binary compile(const Description& description, const CompileJob& job) {
  Binary binary{{.sourcePath = description.sourcePath, .target = job.options[0].substr(job.options[0].find('=') + 1)}};
  const std::string source = job.stamps ? instrumented(description.source) : description.source;
  std::vector<std::string> options = job.options;
  const std::filesystem::path headers = toolkitHeaders();
  options.insert(options.end(), {"-I" + headers.string(), "-I" + (headers / "cccl").string()});
  if (job.arrays) options.emplace_back("--generate-line-info");
  NvrtcResult result = compileByNvrtc({{description.sourcePath.filename(), source}}, {job.kernel}, options);
  binary.report.succeeded = result.succeeded;
  binary.symbol = result.succeeded ? result.symbols[0] : "";
  binary.cubin = std::move(result.cubin);
  binary.report.ptx = std::move(result.ptx);
  readLog(result.log, binary.symbol, binary.report);
  if (binary.report.succeeded && job.arrays) addCheckedBuild(binary, *job.arrays, description.sourcePath.filename());
  return binary;
}

}  // namespace isobar::engine::custom
