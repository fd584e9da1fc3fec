#include "engine/custom/compiler.h"

#include <cuda.h>
#include <fmt/format.h>
#include <nvrtc.h>

#include <algorithm>
#include <regex>
#include <sstream>

#include "engine/core/error.h"
#include "engine/core/shared_library.h"
#include "engine/core/text.h"
#include "engine/custom/assembler.h"
#include "engine/custom/signature.h"

namespace isobar::engine::custom {
namespace {

const SharedLibrary& nvrtc() {
  static const SharedLibrary kLibrary(fmt::format("libnvrtc.so.{}", CUDA_VERSION / 1000), "Compiling a kernel");
  return kLibrary;
}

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

template <class Size, class Get>
std::string product(nvrtcProgram program, Size size, Get get) {
  std::size_t bytes = 0;
  size(program, &bytes);
  std::string result(bytes, '\0');
  get(program, result.data());
  return result;
}

/// Takes ptxas's figures for one kernel out of the log, which leaves the errors and warnings.
void readLog(const std::string& log, const std::string& symbol, BuildReport& report) {
  static const std::regex kFigure("(\\d+) (registers|bytes spill stores)");
  std::istringstream lines(log.c_str());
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
  const bool hasOwnHeaders = source.find("include \"") != std::string::npos
                             || source.find("include\"") != std::string::npos || description.options.size() > 1;
  for (const auto& [name, value] : description.tunablesAt(shape)) {
    const auto inTemplate = [&name = name](const Launch& which) {
      const std::size_t open = std::min(which.kernel.find('<'), which.kernel.size());
      return std::regex_search(which.kernel.substr(open), std::regex("\\b" + name + "\\b"));
    };
    if (name == kMaxRegisters) {
      options.push_back("--maxrregcount=" + value);
    } else if (inTemplate(description.launch) || (description.reference && inTemplate(*description.reference))) {
      kernel = std::regex_replace(kernel, std::regex("\\b" + name + "\\b"), value);
    } else if (name != kCarveout && (hasOwnHeaders || source.find(name) != std::string::npos)) {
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
  nvrtcProgram program = nullptr;
  ISOBAR_FIND(nvrtc(), nvrtcCreateProgram)
  (&program, source.c_str(), description.sourcePath.filename().c_str(), 0, nullptr, nullptr);
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program,
                                                                            ISOBAR_FIND(nvrtc(), nvrtcDestroyProgram));
  ISOBAR_FIND(nvrtc(), nvrtcAddNameExpression)(program, job.kernel.c_str());

  // The toolkit's own headers, such as cuda_fp16.h, lie beside the folder of its libraries.
  const std::filesystem::path headers =
      std::filesystem::canonical(nvrtc().path()).parent_path().parent_path() / "include";
  std::vector<std::string> options = job.options;
  options.insert(options.end(), {"-I" + headers.string(), "-I" + (headers / "cccl").string()});
  if (job.arrays) options.emplace_back("--generate-line-info");
#if CUDA_VERSION >= 12090
  options.emplace_back(
      "--no-cache");  // The driver's cache of compilations is slow to share, and cannot be used after a fork.
#endif
  std::vector<const char*> pointers(options.size());
  std::ranges::transform(options, pointers.begin(), &std::string::c_str);
  binary.report.succeeded =
      ISOBAR_FIND(nvrtc(), nvrtcCompileProgram)(program, static_cast<int>(pointers.size()), pointers.data())
      == NVRTC_SUCCESS;

  if (binary.report.succeeded) {
    const char* symbol = "";
    ISOBAR_FIND(nvrtc(), nvrtcGetLoweredName)(program, job.kernel.c_str(), &symbol);
    binary.symbol = symbol;
    binary.cubin = product(program, ISOBAR_FIND(nvrtc(), nvrtcGetCUBINSize), ISOBAR_FIND(nvrtc(), nvrtcGetCUBIN));
    binary.report.ptx = product(program, ISOBAR_FIND(nvrtc(), nvrtcGetPTXSize), ISOBAR_FIND(nvrtc(), nvrtcGetPTX));
    std::erase(binary.report.ptx, '\0');
  }
  readLog(product(program, ISOBAR_FIND(nvrtc(), nvrtcGetProgramLogSize), ISOBAR_FIND(nvrtc(), nvrtcGetProgramLog)),
          binary.symbol, binary.report);
  if (binary.report.succeeded && job.arrays) addCheckedBuild(binary, *job.arrays, description.sourcePath.filename());
  return binary;
}

}  // namespace isobar::engine::custom
