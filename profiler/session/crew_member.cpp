#include "profiler/session/crew_member.h"

#include "engine/core/clock.h"
#include "engine/core/error.h"
#include "profiler/capture/shapes.h"
#include "profiler/session/cpu_tracer.h"

namespace isobar::profiler {

CrewMember::CrewMember(engine::Executor& executor, const engine::WorkloadType& type, const engine::Settings& settings)
    : executor_(executor), ranks_(*engine::Ranks::world()) {
  executor.shareWith(ranks_);
  workload_ = type.create(executor, settings);
}

CrewMember::~CrewMember() { stopTracing(); }

Reply CrewMember::obey(const Order& order, std::string_view details) {
  const auto [first, second, third] = order.numbers;
  const engine::Rows rows{static_cast<std::size_t>(second), static_cast<std::size_t>(third)};
  const std::vector<engine::StateArray>& arrays = workload_->facts().stateArrays;
  if (order.kind >= Order::SetShape && order.kind != Order::Save && order.kind != Order::Restore)
    executor_.synchronize();
  switch (order.kind) {
    case Order::Join:
      workload_->joinRanks();
      break;
    case Order::Step:
      step(first, second);
      break;
    case Order::Check:
      workload_->check();
      break;
    case Order::Metrics:
      return {.metrics = workload_->metrics()};
    case Order::FinalMetrics:
      return {.metrics = workload_->finalMetrics()};
    case Order::Sample:
      return {.slice = workload_->sample(static_cast<int>(first), static_cast<int>(second))};
    case Order::ReadRows:
      return {.values = workload_->readRows(executor_, arrays[first], rows)};
    case Order::WriteRows:
      workload_->writeRows(executor_, arrays[first], rows, engine::valuesOf<double>(details));
      break;
    case Order::BusyTimes: {
      const double seconds = steps_ > 0 ? busySeconds_ / static_cast<double>(steps_) : 0;
      return {.values = ranks_.gatherRows<double>({{ranks_.rank()}}, {{seconds}}, 1, ranks_.count())};
    }
    case Order::SetShape:
      if (wire::SetShape change; ranks_.rank() > 0 && change.ParseFromString(std::string(details))) {
        tracer_->collect();
        executor_.setShape(executor_.kernel(change.kernel()), fromWire(change.shape()));
      }
      break;
    case Order::Save:
    case Order::Restore:
      if (ranks_.rank() > 0) copyState(first, order.kind == Order::Save);
      break;
    case Order::StartTracing:
      return {.fromEach = ranks_.gather(startTracing())};
    case Order::StopTracing:
      stopTracing();
      break;
    case Order::Suspend:
    case Order::Resume:
      order.kind == Order::Suspend ? tracer_->suspend() : tracer_->resume();
      ranks_.observe(order.kind == Order::Resume && isTracing_ ? this : nullptr);
      break;
    case Order::Collect:
      tracer_->collect();
      return {.fromEach = ranks_.gather(builder_.take().SerializeAsString())};
    case Order::AlignClocks:
      return {.clockLeadsNs = ranks_.clockLeadsNs()};
    default:
      break;
  }
  return {};
}

void CrewMember::step(std::int64_t number, std::int64_t tracedAs) {
  const std::int64_t startNs = engine::nowNs();
  const double waited = ranks_.waitedSeconds();
  tracedAs_ = std::max<std::int64_t>(tracedAs, 0);
  if (tracedAs >= 0) tracer_->beginStep(tracedAs);
  workload_->step(number);
  if (tracedAs >= 0) tracer_->endStep();
  busySeconds_ += engine::secondsSince(startNs) - (ranks_.waitedSeconds() - waited);
  ++steps_;
}

void CrewMember::copyState(std::int64_t name, bool isSaving) {
  const std::span<std::byte> state = workload_->state();
  engine::Buffer& copy = copies_[name];
  if (copy.bytes() == 0) copy = executor_.allocate(state.size());
  executor_.copy(isSaving ? copy.data() : state.data(), isSaving ? state.data() : copy.data(), state.size());
}

std::string CrewMember::startTracing() {
  try {
    builder_ = ActivityBuilder();
    tracer_ = makeTracer(executor_, builder_);
  } catch (const engine::RunError& error) {
    return error.what();
  }
  isTracing_ = true;
  ranks_.observe(this);
  return {};
}

void CrewMember::stopTracing() {
  if (std::exchange(isTracing_, false)) ranks_.observe(nullptr);
  tracer_ = std::make_unique<Tracer>();
}

void CrewMember::onMessage(const engine::Message& message, bool isSent, std::int64_t exchange, std::int64_t ns) {
  const int from = isSent ? ranks_.rank() : message.peer;
  const int to = isSent ? message.peer : ranks_.rank();
  const std::uint32_t type =
      builder_.type(isSent ? wire::EventType::SEND : wire::EventType::RECEIVE, "Halo", {}, 0, message.peer);
  builder_.add({builder_.track("", kMessageTrackName, 0), type, ns, ns, tracedAs_,
                -((exchange * ranks_.count() + from) * ranks_.count() + to), message.bytes});
}

void CrewMember::onWait(std::int64_t startNs, std::int64_t endNs) {
  builder_.add({builder_.track("", "Waits", kCallingTrackOrder), builder_.type(wire::EventType::WAIT, "Wait"), startNs,
                endNs, tracedAs_});
}

}  // namespace isobar::profiler
