#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "profiler/cupti/activity_records.h"
#include "profiler/inject/spool.h"

namespace isobar::profiler {

/// Turns CUPTI's records into this process's spool. It is for one thread at a time.
class SpoolWriter {
 public:
  explicit SpoolWriter(const std::string& folder);

  void add(const CUpti_Activity& activity);
  void add(const SpoolRecord& record) { pending_.append(reinterpret_cast<const char*>(&record), sizeof record); }
  std::uint32_t text(const char* text);
  /// False from the first time that it fails, as it does once nobody is reading.
  bool write();

 private:
  void leaveIfUnread() const;
  template <class Work>
  void addWork(SpoolRecord record, const Work& work);
  void addCall(const CUpti_ActivityAPI& call);
  void addMarker(const CUpti_ActivityMarker2& marker);

  struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
  };

  std::string path_;
  std::string pending_;
  // By content: CUPTI reuses the address of a name whose library has been unloaded.
  std::unordered_map<std::string, std::uint32_t, TextHash, std::equal_to<>> texts_;
  std::map<std::pair<CUpti_CallbackDomain, CUpti_CallbackId>, std::uint32_t> calls_;
  bool isBroken_ = false;
};

}  // namespace isobar::profiler
