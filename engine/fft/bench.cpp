#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "engine/core/clock.h"
#include "engine/core/error.h"
#include "engine/exec/timing.h"
#include "engine/fft/fft.h"
#include "engine/fft/peer.h"
#include "engine/fft/transform.h"

namespace isobar::engine::fft {
namespace {

constexpr int kLongestDrawn = 16384;

/// VkFFT's time at each length over that of a device copy, as recorded in place on an H200 with 0.5 to 1 GiB a batch.
constexpr auto kVkFftCopies = std::to_array<std::pair<int, double>>(
    {{61, 1.32},    {127, 1.85},   {131, 1.63},   {256, 1.03},    {257, 3.04},   {509, 3.38},   {720, 1.03},
     {1001, 1.11},  {1009, 3.58},  {1234, 2.34},  {2039, 3.42},   {2431, 1.26},  {2562, 2.19},  {2880, 1.07},
     {4093, 6.23},  {4096, 1.03},  {8191, 4.01},  {10000, 2.26},  {10242, 8.34}, {15360, 1.88}, {16384, 1.35},
     {32768, 2.71}, {65536, 2.69}, {65537, 9.77}, {1 << 20, 2.86}});

struct Race {
  std::string name;
  Timing ours;
  Timing peer;
  Timing copy;
  double ourError = 0;
  double peerError = 0;
  double planSeconds = 0;
  double planAgainSeconds = 0;
};

class Bench {
 public:
  explicit Bench(const Device& device)
      : isGpu_(device.backend == Backend::Cuda),
        device_(isGpu_ ? device : chooseDevice("serial")),
        peerName_(isGpu_ ? "cuFFT" : "FFTW (measured; one thread each)") {}

  std::vector<BenchResult> run(unsigned seed) && {
    for (const int length : {16, 60, 64, 256, 360, 1000, 1024, 2880, 4096, 8192, 10000, 16384, 32768, 65536, 1 << 20})
      add({length});
    if (isGpu_) {
      for (const int length : {2, 4, 8, 32, 128, 512, 2048, 1 << 24}) add({length});
      addVkFft();
    }
    for (const int length : {256, 1024, 8192}) add({.length = length, .operation = Operation::Filter});
    for (const int side : {32, 64, 128}) add({side, side});
    for (const int length : {360, 1440}) add({.length = length, .isReal = true});
    for (const int length : {256, 4096}) addRace(race<float>({length}, true));
    for (const int length : {1000, 4096}) addRace(race<double>({length}));
    addDraw<float>(seed);
    addDraw<double>(seed);
    return std::move(results_);
  }

 private:
  /// Both outputs are checked first.
  template <class Real>
  Race race(Problem problem, bool isAlone = false) const {
    const std::int64_t bytes = isGpu_ ? 512 << 20 : 16 << 20;
    problem.batch = isAlone ? 1 : (bytes - 1) / (problem.inputReals() * std::int64_t{sizeof(Real)}) + 1;
    Race result{fmt::format("{}, batch of {}, fp{}", problemText(problem), problem.batch, 8 * sizeof(Real))};
    const auto executor = Executor::create(device_);
    const SignalBatch<Real> signals(*executor, problem);
    const Response response = lowPass(problem, problem.length / 8.0);
    std::unique_ptr<Transform<Real>> transform;
    for (double* seconds : {&result.planSeconds, &result.planAgainSeconds}) {
      transform.reset();
      const std::int64_t start = nowNs();
      transform = std::make_unique<Transform<Real>>(*executor, problem, response);
      *seconds = secondsSince(start);
    }
    const std::vector<std::function<void()>> contenders{
        [&] { transform->run(signals.input(), signals.output()); }, planPeer(*executor, signals, response),
        [&] { executor->copy(signals.output(), signals.input(), signals.inputBytes()); }};
    for (const auto& [contender, error] :
         {std::pair{contenders[0], &result.ourError}, {contenders[1], &result.peerError}}) {
      executor->fill(signals.output(), 0xff, signals.outputBytes());
      contender();
      *error = signals.relativeError(response);
      if (!(*error < 100 * std::numeric_limits<Real>::epsilon()))
        throw RunError(fmt::format("The {} is wrong.", result.name));
    }
    const std::vector<Timing> timings = timeInterleaved(*executor, contenders, {.budgetSeconds = 0.15});
    std::tie(result.ours, result.peer, result.copy) = std::tie(timings[0], timings[1], timings[2]);
    return result;
  }

  void addTime(const std::string& name, const Timing& ours, double peerSeconds, const std::string& peerName) {
    results_.push_back({name, "µs", false, 1e6 * ours.seconds, ours.noise, 1e6 * peerSeconds, peerName});
  }

  void addRace(const Race& result) { addTime(result.name, result.ours, result.peer.seconds, peerName_); }

  void add(const Problem& problem) {
    const Race result = race<float>(problem);
    addRace(result);
    if (isGpu_) addTime(result.name, result.ours, result.copy.seconds, "a device copy");
  }

  void addVkFft() {
    double ours = 0;
    double theirs = 0;
    for (const auto& [length, copies] : kVkFftCopies) {
      const Race result = race<float>({length});
      ours += std::log(result.ours.seconds / result.copy.seconds) / kVkFftCopies.size();
      theirs += std::log(copies) / kVkFftCopies.size();
    }
    results_.push_back({fmt::format("{} set lengths, fp32: geometric mean", kVkFftCopies.size()), "copies' times",
                        false, std::exp(ours), 0, std::exp(theirs), "VkFFT 1.3.4, as recorded on an H200"});
  }

  /// FFTW takes seconds to plan each length, so a CPU draws fewer.
  template <class Real>
  void addDraw(unsigned seed) {
    std::mt19937 random(seed);
    std::vector<Race> races(isGpu_ ? 100 : 10);
    for (Race& result : races) result = race<Real>({static_cast<int>(2 + random() % (kLongestDrawn - 1))});
    const auto meanOf = [&](Timing Race::*whose) {
      double logarithms = 0;
      for (const Race& result : races) logarithms += std::log((result.*whose).seconds);
      return std::exp(logarithms / static_cast<double>(races.size()));
    };
    const auto most = [&](const auto& figure) { return *std::ranges::max_element(races, {}, figure); };
    const std::string draw = fmt::format("{} lengths from seed {}, fp{}", races.size(), seed, 8 * sizeof(Real));
    addTime(draw + ": geometric mean", {meanOf(&Race::ours)}, meanOf(&Race::peer), peerName_);
    Race worst = most([](const Race& result) { return result.ours.seconds / result.peer.seconds; });
    worst.name = "  its worst: " + worst.name;
    addRace(worst);
    const Race roughest = most([](const Race& result) { return result.ourError / result.peerError; });
    results_.push_back(
        {"  its least exact: " + roughest.name, "", false, roughest.ourError, 0, roughest.peerError, peerName_});
    results_.push_back({"  its slowest plan", "ms", false, 1e3 * most(&Race::planSeconds).planSeconds});
    results_.push_back(
        {"  its slowest plan, made again", "ms", false, 1e3 * most(&Race::planAgainSeconds).planAgainSeconds});
  }

  bool isGpu_;
  Device device_;
  std::string peerName_;
  std::vector<BenchResult> results_;
};

}  // namespace

std::vector<BenchResult> bench(const Device& device, unsigned seed) { return Bench(device).run(seed); }

}  // namespace isobar::engine::fft
