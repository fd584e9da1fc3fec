#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "profiler/trace/rank_totals.h"

namespace isobar::app {

using Json = nlohmann::ordered_json;

/// A command's result, built once and printed either for a person or as one JSON object.
class Report {
 public:
  Json json = Json::object();

  void addLine(const std::string& line);
  /// The first row is the heading. The first column is aligned left and the others right, but for a last one of words.
  void addTable(const std::vector<std::vector<std::string>>& rows, bool endsInWords = false);
  /// One "label  value unit" line, and its JSON key.
  void addMetric(const wire::Metric& metric);
  /// The totals of a trace, and its kernels by share of time, with their counters where `counters` has them. The JSON
  /// has every kernel, however few rows are printed.
  void addTrace(const profiler::Totals& totals, const std::vector<wire::KernelCounters>& counters,
                std::size_t mostRows = SIZE_MAX);

  void print(bool asJson, std::FILE* stream = stdout) const;

 private:
  void addRanks(const profiler::RankTotals& ranks);

  std::string text_;
};

/// Cut to the width of a table's first column.
std::string elided(const std::string& name);

/// "NVIDIA H200 (cuda)", "AMD EPYC (openmp, 2 threads)".
std::string deviceText(const wire::Device& device);

}  // namespace isobar::app
