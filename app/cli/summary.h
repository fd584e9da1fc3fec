#pragma once

#include "app/cli/report.h"

namespace isobar::app {

/// What `stats` and `trace` say of a record stream. It keeps no events.
class Summary {
 public:
  void add(const wire::Record& record);
  Report report(bool isCutOff) const;

 private:
  void addOthers(Report& report) const;

  wire::RunInfo run_;
  wire::Status status_;
  std::string failure_;
  std::vector<std::string> remarks_;
  profiler::Totals totals_;
  std::vector<wire::KernelCounters> counters_;
  std::int64_t frames_ = 0;
};

}  // namespace isobar::app
