#include "profiler/trace/frame_store.h"

#include <algorithm>
#include <cmath>

#include "profiler/trace/thinning.h"

namespace isobar::profiler {
namespace {

std::size_t bytesOf(const wire::FieldFrame& frame) { return frame.values_size() * sizeof(float); }

}  // namespace

void FrameStore::add(wire::FieldFrame frame) {
  Series& series = slices_[{frame.field(), frame.level()}];
  for (const float value : frame.values()) {
    if (!std::isfinite(value)) continue;
    series.least = std::min(series.least, value);
    series.most = std::max(series.most, value);
  }
  auto& slot = series.byStep[frame.step()];
  bytes_ += bytesOf(frame) - (slot ? bytesOf(*slot) : 0);
  slot = std::make_shared<const wire::FieldFrame>(std::move(frame));

  const wire::FieldFrame* added = slot.get();
  if (series.byStep.size() > framesPerSlice_) thin(series, added->step());
  while (bytes_ > mostBytes_ && bytes_ > bytesOf(*added)) {
    const auto others = [&](const auto& slice) { return slice.second.byStep.size() - (&slice.second == &series); };
    const auto fullest = std::ranges::max_element(slices_, {}, others);
    thin(fullest->second, &fullest->second == &series ? added->step() : -1);
    if (fullest->second.byStep.empty()) slices_.erase(fullest);
  }
}

void FrameStore::thin(Series& series, std::int64_t sparedStep) {
  const auto victim = leastMissed(series.byStep, sparedStep);
  bytes_ -= bytesOf(*victim->second);
  series.byStep.erase(victim);
}

std::shared_ptr<const wire::FieldFrame> FrameStore::nearest(SliceId slice, std::int64_t step) const {
  const auto series = slices_.find(slice);
  if (series == slices_.end()) return nullptr;
  const auto& frames = series->second.byStep;
  const auto after = frames.lower_bound(step);
  if (after == frames.begin()) return after->second;
  const auto before = std::prev(after);
  return after == frames.end() || step - before->first <= after->first - step ? before->second : after->second;
}

}  // namespace isobar::profiler
