#include "engine/transfer/transfer.h"

#include "engine/core/error.h"
#include "engine/transfer/pipeline.h"
#include "engine/transfer/study.h"

namespace isobar::engine::transfer {
namespace {

std::vector<Parameter> parameters() {
  return {{.name = "memory",
           .label = "Memory",
           .help = "The kind of host memory that a step uses",
           .kind = Parameter::Kind::Choice,
           .fallback = "pinned",
           .choices = {kMemoryNames.begin(), kMemoryNames.end() - 1}},
          {.name = "size",
           .label = "MiB",
           .help = "Mebibytes that a step moves each way",
           .fallback = "128",
           .minimum = 1,
           .maximum = 16384},
          {.name = "streams",
           .label = "Streams",
           .help = "Streams that take the chunks in turn",
           .fallback = "4",
           .minimum = 1,
           .maximum = 32},
          {.name = "chunks",
           .label = "Chunks",
           .help = "Parts into which the array is cut",
           .fallback = "32",
           .minimum = 1,
           .maximum = 1024},
          {.name = "work",
           .label = "Work",
           .help = "Multiply-adds on each word between its two copies",
           .fallback = "1000",
           .minimum = 0,
           .maximum = 100000}};
}

std::unique_ptr<Workload> create([[maybe_unused]] Executor& executor, [[maybe_unused]] const Settings& settings) {
#if ISOBAR_HAS_CUDA
  if (executor.isGpu()) return makePipeline(executor, PipelineOptions(settings));
#endif
  const std::string why = findDevices().whyNoGpu;
  throw InputError(why.empty() ? "The workload transfer measures the link to a GPU, and needs the back end cuda."
                               : "The workload transfer measures the link to a GPU. " + why);
}

}  // namespace

WorkloadType workloadType() {
  WorkloadType type{.name = "transfer",
                    .summary = "Copies between the CPU and the GPU, and their overlap with computing",
                    .example = "isobar run transfer --streams 4 --chunks 32 -o link.isobar",
                    .parameters = parameters(),
                    .create = create};
#if ISOBAR_HAS_CUDA
  type.bench = benchLink;
  type.study = studyLink;
#endif
  return type;
}

}  // namespace isobar::engine::transfer
