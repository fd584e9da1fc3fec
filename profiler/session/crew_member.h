#pragma once

// One rank's part in a Crew. Every rank, 0 too, carries out the same orders.

#include <map>

#include "engine/exec/ranks.h"
#include "engine/workload/workload.h"
#include "profiler/trace/activity_builder.h"
#include "profiler/trace/tracer.h"

namespace isobar::profiler {

struct Order {
  enum Kind : int {
    Open,  // Details: a Start.
    Close,
    Dismiss,
    Join,
    Step,  // Its number, and what it is traced as or -1.
    Check,
    Metrics,
    FinalMetrics,
    Sample,     // The field and the level.
    ReadRows,   // The array, the first and how many.
    WriteRows,  // The same. Details: the values.
    BusyTimes,
    SetShape,  // Details: a SetShape.
    Save,      // The name of a copy of the state.
    Restore,
    StartTracing,
    StopTracing,
    Suspend,
    Resume,
    Collect,
    AlignClocks,
  };

  Kind kind = Open;
  int crew = 0;
  std::array<std::int64_t, 3> numbers{};
};

/// Whatever an order gives, on rank 0.
struct Reply {
  std::vector<engine::Metric> metrics;
  std::vector<float> slice;
  std::vector<double> values;
  std::vector<std::string> fromEach;
  std::vector<std::int64_t> clockLeadsNs;
};

class CrewMember final : private engine::ExchangeObserver {
 public:
  CrewMember(engine::Executor& executor, const engine::WorkloadType& type, const engine::Settings& settings);
  ~CrewMember() override;

  engine::Workload& workload() { return *workload_; }
  Reply obey(const Order& order, std::string_view details);

 private:
  void step(std::int64_t number, std::int64_t tracedAs);
  void copyState(std::int64_t name, bool isSaving);
  /// Returns why it could not.
  std::string startTracing();
  void stopTracing();
  void onMessage(const engine::Message& message, bool isSent, std::int64_t exchange, std::int64_t ns) override;
  void onWait(std::int64_t startNs, std::int64_t endNs) override;

  engine::Executor& executor_;
  engine::Ranks& ranks_;
  std::unique_ptr<engine::Workload> workload_;
  std::map<std::int64_t, engine::Buffer> copies_;
  ActivityBuilder builder_;
  std::unique_ptr<Tracer> tracer_ = std::make_unique<Tracer>();
  bool isTracing_ = false;
  std::int64_t tracedAs_ = 0;
  std::int64_t steps_ = 0;
  double busySeconds_ = 0;
};

}  // namespace isobar::profiler
