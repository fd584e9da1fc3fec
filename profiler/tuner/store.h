#pragma once

#include <filesystem>

#include "engine/exec/device.h"
#include "profiler/capture/shapes.h"

namespace isobar::profiler {

using TunedShapes = std::map<std::string, engine::BlockShape>;

/// What tuning has found for one device and one size of one workload, in the user's folders: the winners, and the
/// journal of a search that has not finished.
class TuningStore {
 public:
  TuningStore(const engine::Device& device, const std::string& sizeKey);

  /// Lines that cannot be read are passed over: their kernels run with their defaults.
  TunedShapes load() const;
  /// An empty set removes the file.
  void save(const TunedShapes& shapes) const;

  std::vector<wire::Trial> readJournal() const;
  void appendToJournal(const wire::Trial& trial) const;
  void clearJournal() const;

 private:
  std::string key_;
};

}  // namespace isobar::profiler
