#include "engine/transfer/stager.h"

#include <omp.h>

#include <algorithm>
#include <exception>

namespace isobar::engine::transfer {
namespace {

constexpr int kMostLanes = 12;
constexpr std::size_t kLargestChunk = 2 << 20;
constexpr std::size_t kSmallestChunk = 128 << 10;

}  // namespace

Stager::Stager(Executor& gpu) : gpu_(gpu.device().index) {
  for (int lane = 0; lane < std::clamp(omp_get_max_threads(), 2, kMostLanes); ++lane)
    lanes_.push_back({makeStream(), {makeEvent(), makeEvent()}, gpu.allocateOnHost(2 * kLargestChunk)});
}

void Stager::run(const Lane& lane, const Move& move, std::size_t bytes, std::size_t chunk, std::size_t first,
                 std::size_t step) const {
  checkCuda(cudaSetDevice(gpu_), kMoving);
  const auto slot = [&](std::size_t turn) { return lane.slots.data() + turn % 2 * kLargestChunk; };
  const auto offsetOf = [&](std::size_t turn) { return (first + turn * step) * chunk; };
  const auto sizeOf = [&](std::size_t turn) { return std::min(chunk, bytes - offsetOf(turn)); };
  const auto await = [&](std::size_t turn) { checkCuda(cudaEventSynchronize(lane.moved[turn % 2].get()), kMoving); };
  const auto start = [&](std::size_t turn) {
    checkCuda(cudaMemcpyAsync(move.isToGpu ? move.to + offsetOf(turn) : slot(turn),
                              move.isToGpu ? slot(turn) : move.from + offsetOf(turn), sizeOf(turn), cudaMemcpyDefault,
                              lane.stream.get()),
              kMoving);
    checkCuda(cudaEventRecord(lane.moved[turn % 2].get(), lane.stream.get()), kMoving);
  };
  for (std::size_t turn = 0; offsetOf(turn) < bytes; ++turn) {
    if (move.isToGpu) {
      if (turn >= 2) await(turn);
      std::memcpy(slot(turn), move.from + offsetOf(turn), sizeOf(turn));
      start(turn);
    } else {
      if (turn == 0) start(turn);
      if (offsetOf(turn + 1) < bytes) start(turn + 1);
      await(turn);
      std::memcpy(move.to + offsetOf(turn), slot(turn), sizeOf(turn));
    }
  }
  checkCuda(cudaStreamSynchronize(lane.stream.get()), kMoving);
}

void Stager::move(std::span<const Move> moves, std::size_t bytes) {
  const std::size_t most = lanes_.size() / moves.size();
  const std::size_t chunk = std::clamp((bytes / most + 4095) / 4096 * 4096, kSmallestChunk, kLargestChunk);
  const std::size_t each = std::min(most, (bytes + chunk - 1) / chunk);
  const auto lanes = static_cast<int>(each * moves.size());
  std::vector<std::exception_ptr> errors(lanes);
#pragma omp parallel for num_threads(lanes) if (lanes > 1)
  for (int lane = 0; lane < lanes; ++lane) {
    try {
      run(lanes_[lane], moves[lane / each], bytes, chunk, lane % each, each);
    } catch (const std::exception&) {
      errors[lane] = std::current_exception();
    }
  }
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace isobar::engine::transfer
