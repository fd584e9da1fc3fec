#include "engine/custom/parallel_compile.h"

#include <omp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

#include "engine/core/output_file.h"

namespace isobar::engine::custom {
namespace {

/// Heads a result in a worker's file; the log, the symbol and both builds follow.
struct Header {
  std::size_t job;
  std::size_t succeeded;
  KernelHabits habits;
  std::array<std::size_t, 4> sizes;
};

[[noreturn]] void work(const Description& description, const std::vector<CompileJob>& jobs,
                       std::atomic<std::size_t>& next, int file) try {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (std::size_t job = next++; job < jobs.size(); job = next++) {
    const Binary binary = compile(description, jobs[job]);
    const Header header{
        job,
        binary.report.succeeded,
        binary.habits,
        {binary.report.log.size(), binary.symbol.size(), binary.cubin.size(), binary.checkedCubin.size()}};
    writeAll(file, std::string(reinterpret_cast<const char*>(&header), sizeof header) + binary.report.log
                       + binary.symbol + binary.cubin + binary.checkedCubin);
  }
  _exit(0);
} catch (...) {
  _exit(1);  // The parent compiles what is missing, and meets the same error there.
}

void collect(int file, const Description& description, std::vector<std::optional<Binary>>& binaries) {
  lseek(file, 0, SEEK_SET);
  const auto readInto = [file](void* to, std::size_t bytes) {
    return read(file, to, bytes) == static_cast<ssize_t>(bytes);
  };
  for (Header header{}; readInto(&header, sizeof header);) {
    Binary binary{.report = {.sourcePath = description.sourcePath, .succeeded = header.succeeded != 0},
                  .habits = header.habits};
    const std::array parts{&binary.report.log, &binary.symbol, &binary.cubin, &binary.checkedCubin};
    for (std::size_t i = 0; i < parts.size(); ++i) {
      parts[i]->resize(header.sizes[i]);
      if (!readInto(parts[i]->data(), header.sizes[i])) return;
    }
    binaries[header.job] = std::move(binary);
  }
}

}  // namespace

std::vector<std::optional<Binary>> compileAll(const Description& description, const std::vector<CompileJob>& jobs) {
  std::vector<std::optional<Binary>> binaries(jobs.size());
  void* const shared = mmap(nullptr, sizeof(std::size_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return binaries;
  auto& next = *new (shared) std::atomic<std::size_t>(0);
  std::vector<std::pair<pid_t, int>> workers;
  while (workers.size() < std::min<std::size_t>(omp_get_max_threads(), jobs.size())) {
    const int file = memfd_create("isobar-code", MFD_CLOEXEC);
    if (workers.emplace_back(fork(), file).first == 0) work(description, jobs, next, file);
  }
  for (const auto& [process, file] : workers) {
    if (process > 0) waitpid(process, nullptr, 0);
    collect(file, description, binaries);
    close(file);
  }
  munmap(shared, sizeof(std::size_t));
  return binaries;
}

}  // namespace isobar::engine::custom
