#include "profiler/session/crew.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/clock.h"
#include "engine/core/error.h"
#include "engine/core/interrupts.h"
#include "profiler/capture/shapes.h"
#include "profiler/session/crew_member.h"
#include "profiler/trace/rank_merger.h"

namespace isobar::profiler {
namespace {

enum RankField { kOwner, kCopies, kBusyTime, kRankFields };
constexpr char kBadInput = 'i';

void announce(engine::Ranks& ranks, const Order& order, const std::string& details = {}) {
  std::string bytes = engine::bytesOf(std::span(&order, 1)) + details;
  ranks.broadcast(bytes);
}

/// Empty if `make` returns; otherwise a letter for the kind of error, and its sentence.
std::string troubleIn(const std::function<void()>& make) {
  try {
    make();
    return {};
  } catch (const engine::InputError& error) {
    return kBadInput + std::string(error.what());
  } catch (const std::bad_alloc&) {
    return " The system ran out of memory.";
  } catch (const std::exception& error) {
    return " " + std::string(error.what());
  }
}

void throwFirst(const std::vector<std::string>& troubles) {
  const auto first = std::ranges::find_if_not(troubles, &std::string::empty);
  if (first == troubles.end()) return;
  const bool isShared = std::ranges::count(troubles, *first) == std::ssize(troubles);
  const std::string why = (isShared ? "" : fmt::format("Rank {}: ", first - troubles.begin())) + first->substr(1);
  if (first->front() == kBadInput) throw engine::InputError(why);
  throw engine::RunError(why);
}

/// The ranks of a host take its GPUs in turn, from the one that rank 0 has.
engine::Device deviceFor(const wire::Start& start, int localRank) {
  if (start.backend() != "cuda") return engine::chooseDevice(start.backend());
  const engine::Device first = engine::chooseDevice("cuda", start.gpu());
  std::vector<engine::Device> gpus = engine::findDevices().devices;
  std::erase_if(gpus, [](const engine::Device& device) { return device.backend != engine::Backend::Cuda; });
  const auto place = std::ranges::find(gpus, first.index, &engine::Device::index) - gpus.begin();
  return gpus[(place + localRank) % gpus.size()];
}

}  // namespace

class Crew::RankTracer final : public Tracer {
 public:
  RankTracer(Crew& crew, ActivityBuilder& builder) : crew_(crew), merger_(builder) {
    std::vector<std::string> troubles = crew.order({Order::StartTracing}).fromEach;
    for (std::string& why : troubles) why.insert(0, why.empty() ? "" : " ");
    if (std::ranges::any_of(troubles, &std::string::size)) crew.order({Order::StopTracing});
    throwFirst(troubles);
  }
  ~RankTracer() override {
    troubleIn([this] { crew_.order({Order::StopTracing}); });
  }

  void beginStep(std::int64_t step) override { crew_.tracedAs_ = step; }
  void endStep() override { crew_.tracedAs_ = -1; }
  void suspend() override { crew_.order({Order::Suspend}); }
  void resume() override { crew_.order({Order::Resume}); }

  void collect() override {
    // Two hosts' clocks drift apart by some microseconds a second.
    if (leadsNs_.empty() || engine::secondsSince(alignedNs_) > 1) {
      leadsNs_ = crew_.order({Order::AlignClocks}).clockLeadsNs;
      alignedNs_ = engine::nowNs();
    }
    const std::vector<std::string> parts = crew_.order({Order::Collect}).fromEach;
    std::vector<wire::Activity> activities(parts.size());
    for (std::size_t rank = 0; rank < parts.size(); ++rank) activities[rank].ParseFromString(parts[rank]);
    merger_.add(activities, leadsNs_);
  }

 private:
  Crew& crew_;
  RankMerger merger_;
  std::vector<std::int64_t> leadsNs_;
  std::int64_t alignedNs_ = 0;
};

Crew::Crew(engine::Executor& executor, const engine::WorkloadType& type, const engine::Settings& settings) {
  static int crews = 0;
  number_ = ++crews;
  engine::Ranks& ranks = *engine::Ranks::world();
  wire::Start start;
  start.set_workload(type.name);
  start.set_backend(std::string(backendName(executor.device().backend)));
  start.set_gpu(executor.device().index);
  start.mutable_settings()->insert(settings.values().begin(), settings.values().end());
  announce(ranks, {Order::Open, number_}, start.SerializeAsString());
  const std::vector<std::string> troubles =
      ranks.gather(troubleIn([&] { own_ = std::make_unique<CrewMember>(executor, type, settings); }));
  if (std::ranges::any_of(troubles, &std::string::size)) announce(ranks, {Order::Close, number_});
  throwFirst(troubles);
  order({Order::Join});

  facts_ = own_->workload().facts();
  facts_.fields.push_back({.name = "rank", .label = "Rank", .isConstant = true, .isOfRanks = true});
  facts_.fields.push_back({.name = "halo_copies", .label = "Copies in halos", .isConstant = true, .isOfRanks = true});
  facts_.fields.push_back({.name = "rank_time", .label = "Rank's work a step", .unit = "ms", .isOfRanks = true});
}

Crew::~Crew() {
  troubleIn([this] { announce(*engine::Ranks::world(), {Order::Close, number_}); });
}

Reply Crew::order(const Order& order, const std::string& details) {
  engine::Ranks& ranks = *engine::Ranks::world();
  announce(ranks, {order.kind, number_, order.numbers}, details);
  try {
    return own_->obey(order, details);
  } catch (const engine::BlowUpError&) {
    throw;
  } catch (const std::exception& error) {
    ranks.markBroken(error.what());
    throw;
  }
}

int Crew::numberOf(const engine::StateArray& array) const {
  return static_cast<int>(std::ranges::find(facts_.stateArrays, array.name, &engine::StateArray::name)
                          - facts_.stateArrays.begin());
}

void Crew::step(std::int64_t number) { order({.kind = Order::Step, .numbers = {number, tracedAs_}}); }
std::span<std::byte> Crew::state() { return own_->workload().state(); }
void Crew::check() { order({Order::Check}); }
std::vector<engine::Output> Crew::outputs() { return own_->workload().outputs(); }
std::vector<engine::Metric> Crew::metrics() { return order({Order::Metrics}).metrics; }
std::vector<engine::Metric> Crew::finalMetrics() { return order({Order::FinalMetrics}).metrics; }

std::vector<float> Crew::sample(int field, int level) {
  const auto own = field + kRankFields - std::ssize(facts_.fields);
  if (own < 0) return order({.kind = Order::Sample, .numbers = {field, level}}).slice;
  const std::vector<int>& numbers = own == kCopies ? facts_.cellCopies : facts_.cellRanks;
  std::vector<float> values(numbers.begin(), numbers.end());
  if (own != kBusyTime) return values;
  const std::vector<double> seconds = order({Order::BusyTimes}).values;
  std::ranges::transform(numbers, values.begin(), [&](int rank) { return 1e3 * seconds[rank]; });
  return values;
}

std::vector<double> Crew::readRows(engine::Executor&, const engine::StateArray& array, engine::Rows rows) {
  return order({.kind = Order::ReadRows,
                .numbers = {numberOf(array), std::int64_t(rows.first), std::int64_t(rows.count)}})
      .values;
}

void Crew::writeRows(engine::Executor&, const engine::StateArray& array, engine::Rows rows,
                     std::span<const double> values) {
  order({.kind = Order::WriteRows, .numbers = {numberOf(array), std::int64_t(rows.first), std::int64_t(rows.count)}},
        engine::bytesOf(values));
}

void Crew::shareShape(const std::string& kernel, const engine::BlockShape& shape) {
  wire::SetShape change;
  change.set_kernel(kernel);
  *change.mutable_shape() = toWire(shape);
  order({Order::SetShape}, change.SerializeAsString());
}

void Crew::shareCopy(const void* copy, bool isSaving) {
  order({.kind = isSaving ? Order::Save : Order::Restore, .numbers = {reinterpret_cast<std::intptr_t>(copy)}});
}

std::unique_ptr<Tracer> Crew::trace(ActivityBuilder& builder) { return std::make_unique<RankTracer>(*this, builder); }

void followOrders(engine::Ranks& ranks, FindWorkload find) {
  struct Part {
    std::unique_ptr<engine::Executor> executor;
    std::unique_ptr<CrewMember> member;
  };
  engine::catchInterrupts();  // Rank 0 decides when to stop, and may want a checkpoint first.
  std::map<int, Part> parts;
  const std::string trouble = troubleIn([&] {
    for (std::string bytes;; bytes.clear()) {
      ranks.broadcast(bytes);
      const Order order = engine::valuesOf<Order>(bytes.substr(0, sizeof order)).front();
      const std::string_view details = std::string_view(bytes).substr(sizeof order);
      if (order.kind == Order::Dismiss) return;
      Part& part = parts[order.crew];
      if (order.kind == Order::Close) {
        parts.erase(order.crew);
      } else if (wire::Start start; order.kind == Order::Open && start.ParseFromString(std::string(details))) {
        ranks.gather(troubleIn([&] {
          const engine::WorkloadType& type = find(start.workload());
          const engine::Settings settings(type.parameters, {start.settings().begin(), start.settings().end()});
          part.executor = engine::Executor::create(deviceFor(start, ranks.localRank()));
          part.member = std::make_unique<CrewMember>(*part.executor, type, settings);
        }));
      } else {
        part.member->obey(order, details);
      }
    }
  });
  if (!trouble.empty()) ranks.fail(trouble.substr(1));
}

void dismiss(engine::Ranks& ranks) {
  troubleIn([&] { announce(ranks, {Order::Dismiss}); });
}

}  // namespace isobar::profiler
