#include "app/worker/studies.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "app/worker/launcher.h"
#include "app/worker/request.h"
#include "engine/core/error.h"
#include "engine/core/output_file.h"
#include "engine/core/temporary_folder.h"
#include "engine/exec/ranks.h"
#include "engine/fields/experiment.h"
#include "profiler/session/describe.h"

namespace isobar::app {
namespace {

constexpr double kSecondsAPoint = 0.7;

class CurveSender {
 public:
  CurveSender(const engine::Device& device, const profiler::RecordSink& sink) : device_(device), sink_(sink) {}

  void operator()(const engine::Curve& curve, const std::string& title = {}) {
    wire::Record record;
    wire::Curve& sent = *record.mutable_curve();
    sent.set_study(static_cast<wire::Curve::Study>(curve.study));
    sent.set_name(curve.name);
    sent.set_manner(curve.manner);
    for (const auto& [x, seconds, work] : curve.points) {
      sent.add_x(x);
      sent.add_seconds(seconds);
      sent.add_work(work);
    }
    *sent.mutable_device() = profiler::describe(device_);
    sent.set_title(title);
    sent.set_begins(begun_.insert(curve.study).second);
    sink_(record);
  }

 private:
  engine::Device device_;
  const profiler::RecordSink& sink_;
  std::set<engine::Curve::Study> begun_;
};

class Scaling {
 public:
  Scaling(const wire::Study& request, const profiler::RecordSink& sink)
      : type_(typeOf(request.run())),
        settings_(settingsOf(request.run())),
        device_(engine::chooseDevice(request.run().backend() == "cuda" ? "cuda" : "openmp", request.run().gpu())),
        send_(device_, sink) {
    const auto gpus =
        std::ranges::count(engine::findDevices().devices, engine::Backend::Cuda, &engine::Device::backend);
    const int most = request.most() > 0 ? request.most() : isGpu() ? static_cast<int>(gpus) : device_.units;
    if (most < 2)
      throw engine::InputError(fmt::format("There is only one {} here to scale over.", isGpu() ? "GPU" : "core"));
    for (int count = 2; count < most; count *= 2) counts_.push_back(count);
    counts_.push_back(most);
  }

  void run(const std::function<bool()>& isCancelled) {
    stepSeconds_ = measure(1, 1, 1, 3).seconds;
    const engine::Curve::Point alone = measure(1, 1, 1, stepsFor(1));
    for (const bool isWeak : {false, true}) {
      for (const bool isOfRanks : {false, true}) {
        if (isGpu() && !isOfRanks) continue;
        engine::Curve curve{
            engine::Curve::Scaling, isOfRanks ? "ranks" : "threads", isWeak ? "weak" : "strong", {alone}};
        for (const int count : counts_) {
          if (isCancelled()) return;
          curve.points.push_back(
              measure(isOfRanks ? count : 1, isOfRanks ? 1 : count, isWeak ? count : 1, stepsFor(isWeak ? 1 : count)));
          send_(curve, title_);
        }
      }
    }
  }

 private:
  bool isGpu() const { return device_.backend == engine::Backend::Cuda; }
  int stepsFor(int speedup) const {
    return static_cast<int>(std::clamp(kSecondsAPoint * speedup / stepSeconds_, 3.0, 1e5));
  }

  /// Of one step, with the problem enlarged so many times.
  engine::Curve::Point measure(int ranks, int threads, int times, int steps) {
    const engine::TemporaryFolder folder;
    const std::filesystem::path experiment = folder.path() / "point.toml";
    engine::writeFile(
        experiment,
        engine::experimentText({type_.name, times > 1 ? type_.enlarged(settings_, times) : settings_.values()}),
        engine::Overwrite::Allow);
    const std::string backend(backendName(device_.backend));
    std::vector<std::string> words =
        commandOnRanks(ranks, {"run", experiment, "--json", "--steps", std::to_string(steps), "--backend", backend,
                               "--gpu", std::to_string(device_.index)});
    // The window makes its workers wait gently, but a point is timed as the command line would run it.
    words.insert(words.begin(),
                 {"env", "-uOMP_WAIT_POLICY", "-uGOMP_SPINCOUNT", "OMP_NUM_THREADS=" + std::to_string(threads)});
    nlohmann::json report;
    try {
      report = nlohmann::json::parse(outputOf(words));
    } catch (const engine::RunError& error) {
      throw engine::RunError(fmt::format("A run on {} ranks of {} threads failed: {}", ranks, threads, error.what()));
    }
    if (title_.empty()) title_ = report.at("title");
    return {1.0 * ranks * threads, 1e-6 * report.at("time_us").get<double>(), report.at("work_per_step")};
  }

  const engine::WorkloadType& type_;
  engine::Settings settings_;
  engine::Device device_;
  CurveSender send_;
  std::vector<int> counts_;
  double stepSeconds_ = 0;
  std::string title_;
};

}  // namespace

void runStudy(const wire::Study& request, const profiler::RecordSink& sink, const std::function<bool()>& isCancelled) {
  const engine::WorkloadType& type = typeOf(request.run());
  if (engine::Ranks::world()) throw engine::InputError("A study starts its own ranks; run it without a launcher.");
  if (type.enlarged) return Scaling(request, sink).run(isCancelled);
  if (!type.study)
    throw engine::InputError(fmt::format("The workload {} runs on one rank, so it has no scaling.", type.name));
  const engine::Device device = deviceOf(request.run());
  CurveSender send(device, sink);
  type.study(device, settingsOf(request.run()), [&](const engine::Curve& curve) {
    if (isCancelled()) throw engine::RunError("The study was interrupted.");
    send(curve);
  });
}

}  // namespace isobar::app
