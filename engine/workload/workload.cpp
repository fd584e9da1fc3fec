#include "engine/workload/workload.h"

namespace isobar::engine {

std::vector<float> Workload::sampleVolume(int field) {
  std::vector<float> volume;
  for (std::size_t level = 0; level < facts().levelCount(field); ++level) {
    const std::vector<float> slice = sample(field, static_cast<int>(level));
    volume.insert(volume.end(), slice.begin(), slice.end());
  }
  return volume;
}

float Workload::sampleAt(int field, int level, std::int64_t place) { return sample(field, level).at(place); }

}  // namespace isobar::engine
