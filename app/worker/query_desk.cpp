#include "app/worker/query_desk.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "engine/core/clock.h"
#include "engine/core/error.h"
#include "profiler/capture/field_axes.h"
#include "profiler/session/describe.h"

namespace isobar::app {
namespace {

using engine::nowNs;

constexpr std::int64_t kPieceNs = 40'000'000;
constexpr std::int64_t kFollowNs = 60'000'000;
constexpr std::int64_t kPartialAnswerNs = 150'000'000;
constexpr double kLinkBusySeconds = 0.01;

constexpr std::int64_t kMostInASeries = 256;
constexpr std::int64_t kMostInAMean = 128;
constexpr std::int64_t kMostTimesFromFiles = 4096;
// A mean over more steps than this is taken from the checkpoints alone, if it spans enough of them.
constexpr std::int64_t kLongRange = 4096;
constexpr std::int64_t kEnoughCheckpoints = 24;

class HeldStep final : public profiler::FieldSource {
 public:
  HeldStep(engine::Workload& workload, DeviceTransforms& transforms) : workload_(workload), transforms_(transforms) {}
  std::vector<float> slice(int field, int level) override { return workload_.sample(field, level); }
  std::vector<float> volume(int field) override { return workload_.sampleVolume(field); }
  float at(int field, int level, std::int64_t place) override { return workload_.sampleAt(field, level, place); }
  std::vector<float> transform(const engine::fft::Problem& problem, profiler::Band band,
                               const std::vector<float>& input) override {
    return transforms_.run(problem, band, input);
  }

 private:
  engine::Workload& workload_;
  DeviceTransforms& transforms_;
};

bool isSeries(const wire::Query& query) { return query.kind() == wire::Query::SERIES; }

}  // namespace

void QueryDesk::ask(const wire::Query& query) {
  withdraw(query.asker());
  asked_.erase(query.asker());
  if (query.kind() != wire::Query::NONE) asked_[query.asker()] = query;
}

void QueryDesk::withdraw(const std::string& asker) {
  jobs_.remove_if([&](const Job& job) { return job.inquiry.query().asker() == asker; });
}

void QueryDesk::refuse(const wire::Query& query, const std::string& sentence) {
  wire::Record record;
  *record.mutable_answer() = profiler::refusalOf(query, sentence);
  withdraw(record.answer().query().asker());
  sender_.send(std::move(record));
}

void QueryDesk::admit(const wire::Query& query) {
  try {
    if (!geometry_ && session_.facts().mesh)
      geometry_.emplace(std::make_shared<const wire::Mesh>(profiler::describe(*session_.facts().mesh)));
    Job job{{query, session_.info(), geometry_ ? &*geometry_ : nullptr}};
    if (!query.follows() || isSeries(query)) plan(job);
    jobs_.push_back(std::move(job));
  } catch (const engine::InputError& error) {
    refuse(query, error.what());
  }
}

std::int64_t QueryDesk::strideOf(const wire::Query& query, std::int64_t steps) const {
  if (profiler::isReadFromFiles(session_.info())) {
    // Prime to the hours of a day and the months of a year, so that no part of either cycle is favoured.
    std::int64_t stride = steps / kMostTimesFromFiles + 1;
    while (std::gcd(stride, 6) > 1) ++stride;
    return stride;
  }
  // Checkpoints lie at multiples of a power of two as well.
  const std::uint64_t least = steps / (isSeries(query) ? kMostInASeries : kMostInAMean) + 1;
  const auto stride = static_cast<std::int64_t>(std::bit_ceil(least));
  const std::int64_t spacing = session_.checkpoints().spacing();
  const bool spansEnough = steps > kLongRange && steps / spacing >= kEnoughCheckpoints;
  return !isSeries(query) && spansEnough ? std::max(stride, spacing) : stride;
}

void QueryDesk::plan(Job& job) {
  const wire::Query& query = job.inquiry.query();
  job.plannedToStep = session_.furthestStep();
  const std::int64_t first = query.follows() ? 0 : std::max<std::int64_t>(query.first_step(), 0);
  const std::int64_t last =
      query.follows() ? job.plannedToStep : std::clamp<std::int64_t>(query.last_step(), 0, job.plannedToStep);
  if (first > last) throw engine::InputError("The run has not reached that time.");
  job.toSample.clear();
  if (!profiler::isThroughTime(query)) {
    job.toSample = {last};
  } else {
    const std::int64_t stride = strideOf(query, last - first);
    for (std::int64_t step = (first + stride - 1) / stride * stride; step <= last; step += stride) {
      if (!job.inquiry.hasSampleNear(step, stride / 2 + 1)) job.toSample.push_back(step);
    }
    if (isSeries(query) && last % stride != 0 && !job.inquiry.hasSampleNear(last, 1)) job.toSample.push_back(last);
  }
  // The steps that cost nothing come first, and give the whole of a series in outline.
  if (isSeries(query) && !profiler::isReadFromFiles(session_.info())) {
    std::stable_partition(job.toSample.begin(), job.toSample.end(), [this](std::int64_t step) {
      return step == session_.step() || session_.checkpoints().nearest(step) == step;
    });
  }
  job.planned = job.toSample.size();
}

bool QueryDesk::isBehind(const Job& job, Moment moment) const {
  const wire::Query& query = job.inquiry.query();
  if (!query.follows()) return false;
  if (!isSeries(query)) return job.followedStep != moment.shownStep;
  // A series takes what passes while the run plays, and goes back for what it missed only once the run rests.
  if (!moment.isPlaying) return job.plannedToStep != session_.furthestStep();
  return moment.shownStep > job.plannedToStep
         && !job.inquiry.hasSampleNear(moment.shownStep, strideOf(query, session_.furthestStep()));
}

double QueryDesk::work(Moment moment) {
  if (!asked_.empty()) {
    admit(asked_.extract(asked_.begin()).mapped());
    return 0;
  }
  double wait = INFINITY;
  const auto isDue = [&](std::int64_t ns) { return (wait = std::min(wait, -engine::secondsSince(ns))) <= 0; };
  auto job = std::ranges::find_if(jobs_, [&](const Job& one) {
    if (!isBehind(one, moment)) return false;
    if (!sender_.hasUnsentAnswer()) return isDue(one.followAgainNs);
    wait = std::min(wait, kLinkBusySeconds);
    return false;
  });
  const bool follows = job != jobs_.end();
  if (!follows) {
    // One at a time, for they would undo each other's recomputation.
    job = std::ranges::find_if(jobs_, [](const Job& one) { return !one.toSample.empty(); });
    if (job == jobs_.end() || (moment.isPlaying && !(canSampleWhilePlaying_ && isDue(sampleAgainNs_)))) return wait;
  }
  try {
    follows ? follow(*job, moment) : sampleThroughTime(*job, moment);
  } catch (const engine::InputError& error) {
    refuse(job->inquiry.query(), error.what());
  }
  return 0;
}

bool QueryDesk::take(Job& job, std::int64_t step, const std::function<bool()>& abandon) {
  const bool isConstant = session_.info().fields(job.inquiry.query().slice().field()).is_constant();
  if (!session_.seek(isConstant ? session_.step() : step, abandon)) return false;
  HeldStep source(session_.workload(), transforms_);
  job.inquiry.take(step, source);
  return true;
}

void QueryDesk::follow(Job& job, Moment moment) {
  const std::int64_t startNs = nowNs();
  if (isSeries(job.inquiry.query()) && !moment.isPlaying) {
    plan(job);
    return job.toSample.empty() ? send(job) : void();
  }
  if (!take(job, moment.shownStep, [this] { return commands_.hasCommand(); })) return;
  job.followedStep = moment.shownStep;
  send(job);
  job.followAgainNs = startNs + std::max(kFollowNs, moment.isPlaying ? 5 * (nowNs() - startNs) : 0);
}

void QueryDesk::sampleThroughTime(Job& job, Moment moment) {
  const std::int64_t startNs = nowNs();
  const auto isTimeUp = [&] { return nowNs() - startNs > kPieceNs || commands_.hasCommand(); };
  const std::size_t before = job.toSample.size();
  while (take(job, job.toSample.front(), isTimeUp)) {
    job.toSample.pop_front();
    if (job.toSample.empty() || isTimeUp()) break;
  }
  const bool isDone = job.toSample.empty();
  if (!isDone) canSampleWhilePlaying_ = session_.bookmark();
  const bool hasNews = job.toSample.size() < before && nowNs() - job.sentNs > kPartialAnswerNs;
  if (isDone || (hasNews && !sender_.hasUnsentAnswer())) send(job);
  if (moment.isPlaying) sampleAgainNs_ = nowNs() + (nowNs() - startNs);
  if (isDone && !job.inquiry.query().follows()) withdraw(std::string(job.inquiry.query().asker()));
}

void QueryDesk::send(Job& job) {
  const double left =
      static_cast<double>(job.toSample.size()) / static_cast<double>(std::max<std::size_t>(job.planned, 1));
  if (profiler::isSpectral(job.inquiry.query())) sender_.send(session_.takeActivity());
  wire::Record record;
  *record.mutable_answer() = job.inquiry.answer(1 - left);
  sender_.send(std::move(record));
  job.sentNs = nowNs();
}

}  // namespace isobar::app
