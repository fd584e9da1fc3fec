#pragma once

// A workload on several ranks. Rank 0 runs the program as usual, and before each thing that it asks of the workload, it
// orders the others to do the same.

#include "engine/exec/ranks.h"
#include "engine/workload/workload.h"
#include "profiler/trace/activity_builder.h"
#include "profiler/trace/tracer.h"

namespace isobar::profiler {

class CrewMember;
struct Order;
struct Reply;

/// To rank 0 it is the whole workload, with three more fields, which show the ranks. Only `state` and `outputs` are its
/// own share.
class Crew final : public engine::Workload {
 public:
  /// Throws whatever stopped the lowest rank that could not make its part.
  Crew(engine::Executor& executor, const engine::WorkloadType& type, const engine::Settings& settings);
  ~Crew() override;

  const engine::WorkloadFacts& facts() const override { return facts_; }
  void step(std::int64_t number) override;
  std::span<std::byte> state() override;
  void check() override;
  std::vector<engine::Output> outputs() override;
  std::vector<engine::Metric> metrics() override;
  std::vector<engine::Metric> finalMetrics() override;
  std::vector<float> sample(int field, int level) override;
  std::vector<double> readRows(engine::Executor&, const engine::StateArray& array, engine::Rows rows) override;
  void writeRows(engine::Executor&, const engine::StateArray& array, engine::Rows rows,
                 std::span<const double> values) override;

  /// Rank 0 has done each of these for itself.
  void shareShape(const std::string& kernel, const engine::BlockShape& shape);
  void shareCopy(const void* copy, bool isSaving);

  /// Of every rank, on rank 0's clock. Throws RunError if one cannot trace.
  std::unique_ptr<Tracer> trace(ActivityBuilder& builder);

 private:
  class RankTracer;

  Reply order(const Order& order, const std::string& details = {});
  int numberOf(const engine::StateArray& array) const;

  int number_;
  std::unique_ptr<CrewMember> own_;
  engine::WorkloadFacts facts_;
  std::int64_t tracedAs_ = -1;
};

using FindWorkload = const engine::WorkloadType& (*)(std::string_view name);

/// The life of every rank but 0, until `dismiss`.
void followOrders(engine::Ranks& ranks, FindWorkload find);
void dismiss(engine::Ranks& ranks);

}  // namespace isobar::profiler
