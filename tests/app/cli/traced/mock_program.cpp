// Loads the injection as CUDA's driver does, and then does what its arguments say, in turn:
// a number of launches, "range", "lose", "fork", "pause" (0.4 s), "hang" or "crash".

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "profiler/cupti/activity_records.h"
#include "tests/app/cli/traced/mock_cupti.h"

namespace {

template <class Record>
void record(const Record& one) {
  mockRecord(&one, sizeof one);
}

void launch(std::uint32_t id, bool isMeasured) {
  const std::uint64_t now = mockNow();
  record(CUpti_ActivityAPI{.kind = CUPTI_ACTIVITY_KIND_RUNTIME,
                           .cbid = 211,
                           .start = now,
                           .end = now + 5,
                           .threadId = 1,
                           .correlationId = id});
  record(isobar::profiler::KernelRecord{.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                        .registersPerThread = 64,
                                        .start = isMeasured ? now + 10 : 0,
                                        .end = isMeasured ? now + 30 : 0,
                                        .streamId = 7,
                                        .gridX = 9,
                                        .gridY = 1,
                                        .gridZ = 1,
                                        .blockX = 256,
                                        .blockY = 1,
                                        .blockZ = 1,
                                        .correlationId = id,
                                        .name = "_Z5scalePf"});
}

void mark(std::uint32_t id, const char* name) {
  record(CUpti_ActivityMarker2{.kind = CUPTI_ACTIVITY_KIND_MARKER,
                               .flags = name ? CUPTI_ACTIVITY_FLAG_MARKER_START : CUPTI_ACTIVITY_FLAG_MARKER_END,
                               .timestamp = mockNow(),
                               .id = id,
                               .objectId = {.pt = {0, 1}},
                               .name = name});
}

}  // namespace

int main(int argc, char** argv) {
  void* injection = dlopen(std::getenv("CUDA_INJECTION64_PATH"), RTLD_NOW);
  if (!injection || reinterpret_cast<int (*)()>(dlsym(injection, "InitializeInjection"))() == 0) return 99;
  record(CUpti_ActivityDevice5{
      .kind = CUPTI_ACTIVITY_KIND_DEVICE, .numMultiprocessors = 132, .computeCapabilityMajor = 9, .name = "Mock GPU"});
  std::uint32_t id = 0;
  for (int index = 1; index < argc; ++index) {
    const std::string word = argv[index];
    for (int count = std::atoi(word.c_str()); count > 0; --count) launch(++id, true);
    if (word == "range") {
      mark(1, "outer");
      mark(2, "inner");
      mark(2, nullptr);
      usleep(400'000);
      mark(1, nullptr);
    }
    if (word == "lose") {
      launch(++id, false);
      mockDrop(3);
    }
    if (word == "fork") fork() == 0 ? std::exit(0) : void(wait(nullptr));
    if (word == "pause") usleep(400'000);
    if (word == "hang") sleep(60);
    if (word == "crash") std::raise(SIGKILL);
  }
  std::puts("done");
  return 0;
}
