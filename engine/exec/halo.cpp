#include "engine/exec/halo.h"

#include <algorithm>
#include <stdexcept>

namespace isobar::engine {
namespace {

template <bool Packs>
void haloTile(const void* arguments, std::int64_t begin, std::int64_t end, void*) {
  const HaloView view = *static_cast<const HaloView*>(arguments);
  for (auto entry = static_cast<int>(begin); entry < end; ++entry) view.move<Packs>(entry, 0, 1);
}

KernelSpec haloSpec(bool packs, std::int64_t items) {
  KernelSpec spec{.name = packs ? "packHalo" : "unpackHalo", .itemName = "columns", .items = items, .tunable = false};
  spec.defaultShape = {128, 1};
  spec.tile = packs ? haloTile<true> : haloTile<false>;
#if ISOBAR_HAS_CUDA
  spec.code = [packs](const BlockShape&) { return haloKernel(packs); };
  spec.plan = [items](const BlockShape& shape) { return LaunchPlan{(items * kHaloLanes + shape.x - 1) / shape.x}; };
#endif
  return spec;
}

}  // namespace

Halo::Halo(Executor& executor, const std::vector<Border>& borders, std::size_t mostBytesInItem) : executor_(executor) {
  for (const bool packs : {true, false}) {
    Side& side = sides_[packs ? 0 : 1];
    std::vector<int> items;
    for (const Border& border : borders) {
      const std::vector<int>& list = packs ? border.sent : border.received;
      if (!list.empty()) side.counts.emplace_back(border.peer, list.size());
      items.insert(items.end(), list.begin(), list.end());
    }
    if (items.empty()) continue;
    const std::size_t bytes = items.size() * mostBytesInItem;
    side.items = executor.upload(items);
    side.messages = executor.ranks()->takesGpuMemory() ? executor.allocate(bytes) : executor.allocateOnHost(bytes);
    side.kernel = &executor.addKernel(haloSpec(packs, std::ssize(items)));
  }
}

void Halo::launch(const Side& side) {
  if (!side.kernel) return;
  view_.count = static_cast<int>(side.kernel->spec.items);
  view_.items = side.items.data<int>();
  view_.messages = side.messages.data<HaloWord>();
  if (sizeof(HaloWord) * view_.count * view_.wordsInItem > side.messages.bytes())
    throw std::logic_error("A halo's strips are larger than its messages.");
  executor_.launch(*side.kernel, &view_);
}

void Halo::post() {
  std::array<std::vector<Message>, 2> messages;
  for (std::size_t side = 0; side < sides_.size(); ++side) {
    auto* next = sides_[side].messages.data<HaloWord>();
    for (const auto& [peer, items] : sides_[side].counts) {
      messages[side].push_back({peer, next, sizeof(HaloWord) * items * view_.wordsInItem});
      next += items * view_.wordsInItem;
    }
  }
  executor_.ranks()->post(messages[0], messages[1]);
}

void Halo::begin(std::span<const Strip> strips) {
  view_ = {};
  std::ranges::copy(strips, view_.strips);
  for (const Strip& strip : strips) view_.wordsInItem += strip.arrays * strip.words;
  launch(sides_[0]);
  // A GPU has yet to pack. Its messages go once it has been given the work that they overlap.
  executor_.isGpu() ? executor_.mark() : post();
}

void Halo::finish() {
  if (executor_.isGpu()) {
    executor_.awaitMark();
    post();
  }
  executor_.ranks()->complete();
  launch(sides_[1]);
}

}  // namespace isobar::engine
