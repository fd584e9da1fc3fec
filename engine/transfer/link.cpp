#include "engine/transfer/link.h"

#include <fmt/core.h>

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/transfer/kernels.h"
#include "engine/transfer/words.h"

namespace isobar::engine::transfer {
namespace {

constexpr std::size_t kGuardBytes = 16;

}  // namespace

Link::Link(Executor& gpu, Memory memory, std::size_t mostBytes)
    : gpu_(gpu),
      memory_(memory),
      hostSource_(allocateHost(gpu, memory, mostBytes + kGuardBytes)),
      hostTarget_(allocateHost(gpu, memory, mostBytes + kGuardBytes)),
      gpuSource_(gpu.allocate(mostBytes + kGuardBytes)),
      gpuTarget_(gpu.allocate(mostBytes + kGuardBytes)),
      moves_{{{gpuTarget_.data(), hostSource_.data(), true}, {hostTarget_.data(), gpuSource_.data(), false}}} {
  fillWords({hostSource_.data<std::uint32_t>(), hostSource_.bytes() / 4});
  gpu.copy(gpuSource_.data(), hostSource_.data(), hostSource_.bytes());
  gpu.synchronize();
  if (memory == Memory::Staged) stager_.emplace(gpu);
}

std::span<const Move> Link::movesOf(Direction direction) const {
  return direction == Direction::Both ? std::span<const Move>(moves_)
                                      : std::span(moves_).subspan(static_cast<int>(direction), 1);
}

void Link::move(Direction direction, std::size_t bytes) {
  const std::span<const Move> moves = movesOf(direction);
  if (stager_) return stager_->move(moves, bytes);
  std::array<cudaError_t, 2> results{};
  const auto start = [&](std::size_t index) {
    const Move& one = moves[index];
    if (memory_ == Memory::Mapped) return launchCopy(one.to, one.from, bytes, streams_[index].get());
    results[index] = cudaMemcpyAsync(one.to, one.from, bytes, cudaMemcpyDefault, streams_[index].get());
  };
  if (memory_ == Memory::Pageable && direction == Direction::Both) {
    // Such a copy holds up its caller, so two at once need two threads.
#pragma omp parallel for num_threads(2)
    for (std::size_t index = 0; index < 2; ++index) {
      cudaSetDevice(gpu_.device().index);
      start(index);
    }
  } else {
    for (std::size_t index = 0; index < moves.size(); ++index) start(index);
  }
  for (std::size_t index = 0; index < moves.size(); ++index) {
    checkCuda(results[index], kMoving);
    checkCuda(cudaStreamSynchronize(streams_[index].get()), kMoving);
  }
}

void Link::moveBare(Direction direction, std::size_t bytes) {
  const Move& one = movesOf(direction).front();
  checkCuda(cudaMemcpy(one.to, one.from, bytes, one.isToGpu ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost),
            kMoving);
}

void Link::check(Direction direction, std::size_t bytes) {
  gpu_.fill(gpuTarget_.data(), 0, bytes + kGuardBytes);
  gpu_.synchronize();
  std::memset(hostTarget_.data(), 0, bytes + kGuardBytes);
  move(direction, bytes);
  for (const Move& one : movesOf(direction)) {
    const std::span words(hostTarget_.data<std::uint32_t>(), (bytes + kGuardBytes) / 4);
    const bool isRight =
        one.isToGpu
            ? gpu_.firstDifference({.actual = one.to, .expected = gpuSource_.data(), .bytes = bytes + kGuardBytes})
                  == bytes
            : wrongWords(words.first(bytes / 4)) == 0 && words[bytes / 4] == 0;
    if (!isRight) {
      throw RunError(fmt::format("A copy of {} of {} memory to the {} arrived wrong.",
                                 bytesText(static_cast<double>(bytes)), kMemoryNames[static_cast<int>(memory_)],
                                 one.isToGpu ? "GPU" : "host"));
    }
  }
}

}  // namespace isobar::engine::transfer
