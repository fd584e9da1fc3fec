#include "profiler/ladder/ladder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>

#include "engine/workload/state.h"
#include "profiler/ladder/evidence.h"
#include "profiler/session/describe.h"

namespace isobar::profiler {
namespace {

constexpr std::int64_t kUsualSteps = 3;
constexpr double kRoundingsAllowed = 500;

using State = std::vector<std::vector<double>>;

/// Infinite if the workload finds its own result plainly wrong.
double ownError(Session& session) {
  try {
    const std::vector<engine::Metric> figures = session.finalMetrics();
    const double error = std::ranges::find(figures, engine::kRelativeError, &engine::Metric::key)->value;
    if (std::isnan(error)) throw engine::InputError("The input is not finite, so no rung can be checked.");
    return error;
  } catch (const engine::RunError&) {
    return INFINITY;
  }
}

class Climb {
 public:
  Climb(const engine::WorkloadType& type, const wire::Climb& request, const std::function<bool()>& isCancelled)
      : type_(type),
        request_(request),
        isCancelled_(isCancelled),
        given_(request.run().settings().begin(), request.run().settings().end()),
        top_(engine::Settings(type.parameters, given_).text(engine::kVariant)),
        fastest_(engine::topVariant(type.variants)),
        device_(engine::chooseDevice(request.run().backend(), request.run().gpu())) {
    if (type.infer) given_ = type.infer(given_);
  }

  void run(const RecordSink& sink) {
    if (type_.forLadder) given_ = type_.forLadder(device_, given_);
    for (const engine::Variant& variant : type_.variants) {
      if (isCancelled_()) return;
      sink(measured(variant));
      if (variant.name == top_ && &variant != &fastest_) return;
    }
  }

  /// Only what runs on the same kind of device is set beside the top rung.
  void survey(const RecordSink& sink) {
    const bool isGpu = device_.backend == engine::Backend::Cuda;
    top_ = fastest_.name;
    for (const engine::Settings::Values& settings : type_.survey(device_, given_)) {
      given_ = settings;
      for (const engine::Variant& variant : std::span(type_.variants).subspan(&fastest_ - type_.variants.data())) {
        if (isCancelled_()) return;
        if (variant.backend && (variant.backend == engine::Backend::Cuda) != isGpu) continue;
        wire::Record record = measured(variant);
        record.mutable_rung()->set_size(engine::Settings(type_.parameters, given_).integer("size"));
        sink(record);
      }
    }
  }

 private:
  wire::Record measured(const engine::Variant& variant) {
    wire::Record record;
    wire::Rung& rung = *record.mutable_rung();
    rung.set_place(place_++);
    rung.set_name(variant.name);
    rung.set_idea(variant.idea);
    rung.set_is_beside(variant.isBeside);
    rung.set_why_skipped(whySkipped(variant));
    if (rung.why_skipped().empty()) measure(variant, rung);
    return record;
  }

  std::string givenPrecision() const { return given_.contains("precision") ? given_.at("precision") : ""; }

  std::string whySkipped(const engine::Variant& variant) const {
    if (variant.backend > device_.backend)
      return variant.backend == engine::Backend::Cuda ? "No GPU is in use." : "Only one thread is in use.";
    if (variant.isBeside && variant.name == backendName(device_.backend) && variant.name != top_)
      return "It is the same as " + fastest_.name + " here.";
    const bool changesPrecision = &variant != type_.variants.data() && variant.precision != (&variant)[-1].precision;
    return changesPrecision && !givenPrecision().empty() ? "Every rung is in " + givenPrecision() + "." : "";
  }

  std::unique_ptr<Session> open(const engine::Variant& variant, const std::string& precision,
                                std::optional<engine::Backend> backend) const {
    engine::Settings::Values settings = given_;
    settings[engine::kVariant] = variant.name;
    settings["precision"] = precision;
    const engine::Device device = backend ? engine::chooseDevice(backendName(*backend), request_.run().gpu()) : device_;
    return std::make_unique<Session>(
        device, type_, engine::Settings(type_.parameters, settings),
        SessionOptions{.trace = false, .keepHistory = false, .useTuned = &variant >= &fastest_});
  }

  State stateAfterCheck(Session& session) const {
    // The last step goes alone, so that the session learns its time without that of the first.
    session.advance((request_.steps() > 0 ? request_.steps() : kUsualSteps) - 1);
    session.advance(1);
    State state;
    for (const engine::StateArray& array : session.facts().stateArrays)
      state.push_back(engine::readState(session.workload(), session.executor(), array));
    return state;
  }

  /// Winners that are not stored already are searched for briefly, and not kept.
  void tune(Session& session) const {
    if (!session.tuningStore().load().empty()) return;
    wire::Tune search;
    search.set_budget_seconds(session.executor().isGpu() ? 4 : 2);
    search.set_discards_winners(true);
    wire::Tuned tuned;
    session.tune(
        search,
        [&](const wire::Record& record) {
          if (record.has_tuned()) tuned = record.tuned();
        },
        isCancelled_);
    if (!tuned.is_confirmed()) return;
    for (const wire::Winner& winner : tuned.winners()) session.setShape(winner.kernel(), fromWire(winner.shape()));
  }

  void measure(const engine::Variant& variant, wire::Rung& rung) {
    std::unique_ptr<Session> session;
    try {
      session = open(variant, givenPrecision().empty() ? variant.precision : givenPrecision(), variant.backend);
    } catch (const std::runtime_error& refusal) {
      // A library that is missing costs only its own place.
      if (variant.name == top_ || !(variant.isBeside || dynamic_cast<const engine::InputError*>(&refusal))) throw;
      return rung.set_why_skipped(refusal.what());
    }
    if (&variant == &fastest_ && !request_.is_survey()) tune(*session);
    for (const wire::SetShape& block : request_.shapes()) {
      if (variant.name == top_) session->setShape(block.kernel(), fromWire(block.shape()));
    }
    rung.set_title(session->facts().title);
    rung.set_precision(session->info().settings().at("precision"));
    *rung.mutable_device() = session->info().device();
    check(variant, *session, rung);

    const engine::Timing timing = timeWholeSteps(*session, request_.is_survey() ? 0.08 : 0.3);
    rung.set_time_ns(1e9 * timing.seconds);
    rung.set_noise(timing.noise);
    if (request_.is_survey()) {
      const std::vector<engine::Metric>& traits = session->facts().traits;
      return rung.set_points(std::ranges::find(traits, "points", &engine::Metric::key)->value);
    }
    rung.set_transfer_ns(1e9 * timeTransfers(*session));
    if (variant.isBeside) return;
    std::vector<std::string> wanted = variant.evidence;
    if (&variant != &fastest_) std::ranges::copy((&variant)[1].evidence, std::back_inserter(wanted));
    explain(variant, evidenceOf(*session, wanted), rung);
  }

  void check(const engine::Variant& variant, Session& session, wire::Rung& rung) {
    const bool isDouble = rung.precision() == "fp64";
    rung.set_tolerance(kRoundingsAllowed * (isDouble ? DBL_EPSILON : FLT_EPSILON));
    if (!session.hasState()) {
      session.workload().clearOutputs();
      session.advance(1);
      rung.set_is_self_checked(true);
      return rung.set_error(ownError(session));
    }
    // Where the foot cannot be the reference, the default variant is, on one thread.
    if (reference_.empty() && (&variant != type_.variants.data() || !isDouble))
      reference_ = stateAfterCheck(*open(fastest_, "fp64", engine::Backend::Serial));
    State state = stateAfterCheck(session);
    rung.set_is_reference(reference_.empty());
    for (std::size_t array = 0; array < reference_.size(); ++array) {
      const double error = relativeError(state[array], reference_[array], session.facts().stateArrays[array].scale);
      if (!(error <= rung.error()) && !std::isnan(rung.error())) rung.set_error(error);
    }
    if (rung.is_reference()) reference_ = std::move(state);
  }

  void explain(const engine::Variant& variant, std::vector<engine::Metric> figures, wire::Rung& rung) {
    for (const engine::Metric& figure : figures) *rung.add_figures() = describe(figure);
    for (const std::string& key : variant.evidence) {
      const auto figure = std::ranges::find(figures, key, &engine::Metric::key);
      if (figure == figures.end()) continue;
      *rung.mutable_evidence() = describe(*figure);
      if (const auto before = std::ranges::find(below_, key, &engine::Metric::key); before != below_.end())
        rung.set_evidence_before(before->value);
      if (!rung.has_evidence_before() || rung.evidence_before() != figure->value) break;
    }
    below_ = std::move(figures);
  }

  const engine::WorkloadType& type_;
  const wire::Climb& request_;
  const std::function<bool()>& isCancelled_;
  engine::Settings::Values given_;
  std::string top_;
  const engine::Variant& fastest_;
  engine::Device device_;
  int place_ = 0;
  State reference_;
  std::vector<engine::Metric> below_;  // The figures of the last rung that ran.
};

}  // namespace

double relativeError(std::span<const double> values, std::span<const double> reference, double scale) {
  double error = 0;
  double size = 0;
  for (std::size_t at = 0; at < values.size(); ++at) {
    error += (values[at] - reference[at]) * (values[at] - reference[at]);
    size += reference[at] * reference[at];
  }
  return std::isfinite(error) ? std::sqrt(error / std::max(size, scale * scale * static_cast<double>(values.size())))
                              : NAN;
}

void climbLadder(const engine::WorkloadType& type, const wire::Climb& request, const RecordSink& sink,
                 const std::function<bool()>& isCancelled) {
  if (type.variants.empty())
    throw engine::InputError(fmt::format("The workload {} has only one variant, and so no ladder.", type.name));
  if (request.is_survey() && !type.survey)
    throw engine::InputError(fmt::format("The workload {} has no lengths to survey.", type.name));
  Climb climb(type, request, isCancelled);
  request.is_survey() ? climb.survey(sink) : climb.run(sink);
}

}  // namespace isobar::profiler
