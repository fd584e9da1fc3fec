#include "engine/transfer/pipeline.h"

#include <fmt/core.h>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/transfer/cuda_handles.h"
#include "engine/transfer/kernels.h"
#include "engine/transfer/words.h"

namespace isobar::engine::transfer {
namespace {

/// Chunks are equal, and whole pages where they are large enough, so the array may fall a little short.
std::size_t chunkBytesOf(const PipelineOptions& options) {
  const std::size_t bytes = (options.mebibytes << 20) / options.chunks;
  return bytes - bytes % (bytes >= (1 << 20) ? 4096 : 16);
}

class ChunkPipeline final : public Pipeline {
 public:
  ChunkPipeline(Executor& gpu, const PipelineOptions& options)
      : gpu_(gpu),
        options_(options),
        chunkBytes_(chunkBytesOf(options)),
        bytes_(chunkBytes_ * options.chunks),
        hostInput_(allocateHost(gpu, options.memory, bytes_)),
        hostOutput_(allocateHost(gpu, options.memory, bytes_)),
        input_(isMapped() ? Buffer() : gpu.allocate(bytes_)),
        output_(isMapped() ? Buffer() : gpu.allocate(bytes_)),
        kernel_(gpu.addKernel(churnSpec())) {
    fillWords({hostInput_.data<std::uint32_t>(), bytes_ / 4});
    for (int stream = 0; stream < options.streams; ++stream) streams_.push_back(makeStream(cudaStreamDefault));
    const std::string size =
        fmt::format("{} MiB of {} memory in {} chunk{}", options.mebibytes,
                    kMemoryNames[static_cast<int>(options.memory)], options.chunks, options.chunks == 1 ? "" : "s");
    facts_ = {.title = fmt::format("{} on {} stream{}", size, options.streams, options.streams == 1 ? "" : "s"),
              .sizeKey = fmt::format("transfer, {}, work {}", size, options.rounds),
              .usualSteps = 20,
              .workPerStep = 2e-9 * static_cast<double>(bytes_),
              .rateKey = "step_gb_per_s",
              .rateUnit = "GB/s, both ways together",
              .sizes = {{"bytes", "Each way", "bytes", static_cast<double>(bytes_)}}};
    queue(kWholeStep);
    gpu.synchronize();
  }

  const WorkloadFacts& facts() const override { return facts_; }
  void step(std::int64_t) override { queue(kWholeStep); }
  std::span<std::byte> state() override { return {}; }
  void check() override { gpu_.synchronize(); }
  std::vector<Output> outputs() override { return {{"the output", {.actual = computed(), .bytes = bytes_}, 4}}; }
  void clearOutputs() override { gpu_.fill(computed(), 0, bytes_); }
  std::vector<Metric> metrics() override { return {}; }
  std::vector<float> sample(int, int) override { return {}; }

  /// One more step, from spoilt arrays.
  std::vector<Metric> finalMetrics() override {
    gpu_.synchronize();
    std::memset(hostOutput_.data(), 0, bytes_);
    for (const Buffer* array : {&input_, &output_}) {
      if (!isMapped()) gpu_.fill(array->data(), 0, bytes_);
    }
    queue(kWholeStep);
    gpu_.synchronize();
    if (const std::size_t wrong =
            wrongWords({hostOutput_.data<std::uint32_t>(), bytes_ / 4}, Round().times(options_.rounds)))
      throw RunError(fmt::format("{} words came back from the GPU wrong.", wrong));
    return {{"bytes_checked", "Checked", "bytes", static_cast<double>(bytes_)}};
  }

  void queue(unsigned parts) override {
    for (int chunk = 0; chunk < options_.chunks; ++chunk) {
      cudaStream_t stream = streams_[chunk % streams_.size()].get();
      const std::size_t offset = chunk * chunkBytes_;
      const auto copy = [&](Part part, const Buffer& to, const Buffer& from) {
        if ((parts & part) == 0 || isMapped()) return;
        checkCuda(cudaMemcpyAsync(to.data() + offset, from.data() + offset, chunkBytes_, cudaMemcpyDefault, stream),
                  kMoving);
      };
      const ChurnView view{reinterpret_cast<const uint4*>((isMapped() ? hostInput_ : input_).data() + offset),
                           reinterpret_cast<uint4*>(computed() + offset), kernel_.spec.items, options_.rounds};
      copy(kUpload, input_, hostInput_);
      if (parts & kCompute) gpu_.launch(kernel_, &view, stream);
      copy(kDownload, hostOutput_, output_);
    }
    gpu_.mark();  // On the default stream, it makes the next step wait for every stream of this one.
  }

 private:
  bool isMapped() const { return options_.memory == Memory::Mapped; }
  std::byte* computed() const { return (isMapped() ? hostOutput_ : output_).data(); }

  KernelSpec churnSpec() const {
    const auto quads = static_cast<std::int64_t>(chunkBytes_ / sizeof(uint4));
    KernelSpec spec{.name = "churn",
                    .summary = "Multiply-adds on each word of one chunk, while other chunks are being copied.",
                    .itemName = "quads of words",
                    .items = quads,
                    .bytes = 2.0 * static_cast<double>(chunkBytes_),
                    .defaultShape = {256, 1},
                    .sourceFile = "engine/transfer/kernels.cu",
                    .sourceSymbol = "churn"};
    spec.code = [](const BlockShape&) { return churnKernel(nullptr); };
    spec.stampingCode = [](const BlockShape&, BlockStamp* stamps) { return churnKernel(stamps); };
    spec.plan = [quads](const BlockShape& shape) { return LaunchPlan{(quads + shape.x - 1) / shape.x}; };
    return spec;
  }

  Executor& gpu_;
  PipelineOptions options_;
  std::size_t chunkBytes_;
  std::size_t bytes_;
  Buffer hostInput_;
  Buffer hostOutput_;
  Buffer input_;
  Buffer output_;
  const Kernel& kernel_;
  std::vector<Stream> streams_;
  WorkloadFacts facts_;
};

}  // namespace

std::unique_ptr<Pipeline> makePipeline(Executor& gpu, const PipelineOptions& options) {
  const double needed = 2.0 * static_cast<double>(options.mebibytes << 20);
  const auto free = static_cast<double>(std::min(gpu.freeBytes(), freeHostBytes() / 2));
  if (needed > free) {
    throw MemoryError(
        fmt::format("A size of {} MiB needs {} on the GPU and again on the host; the largest that fits is {:.0f} MiB.",
                    options.mebibytes, bytesText(needed), free / 0x1p21 - 0.5),
        needed - free);
  }
  return std::make_unique<ChunkPipeline>(gpu, options);
}

}  // namespace isobar::engine::transfer
