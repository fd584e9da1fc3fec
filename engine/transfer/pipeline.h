#pragma once

#include <algorithm>

#include "engine/transfer/memory_kind.h"
#include "engine/workload/workload.h"

namespace isobar::engine::transfer {

struct PipelineOptions {
  Memory memory = Memory::Pinned;
  std::int64_t mebibytes = 128;
  int streams = 4;
  int chunks = 32;
  int rounds = 1000;

  PipelineOptions() = default;
  explicit PipelineOptions(const Settings& settings)
      : memory(static_cast<Memory>(std::ranges::find(kMemoryNames, settings.text("memory")) - kMemoryNames.begin())),
        mebibytes(settings.integer("size")),
        streams(static_cast<int>(settings.integer("streams"))),
        chunks(static_cast<int>(settings.integer("chunks"))),
        rounds(static_cast<int>(settings.integer("work"))) {}
};

/// The parts of a step, as bits.
enum Part : unsigned { kUpload = 1, kCompute = 2, kDownload = 4, kWholeStep = 7 };

class Pipeline : public Workload {
 public:
  /// Queues only some parts of a step.
  virtual void queue(unsigned parts) = 0;
};

std::unique_ptr<Pipeline> makePipeline(Executor& gpu, const PipelineOptions& options);

}  // namespace isobar::engine::transfer
