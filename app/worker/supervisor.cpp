#include "app/worker/supervisor.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <set>
#include <utility>

#include "app/worker/link.h"
#include "app/worker/request.h"
#include "engine/core/clock.h"
#include "engine/core/installation.h"
#include "engine/core/output_file.h"
#include "profiler/capture/frame_codec.h"
#include "profiler/trace/names.h"

namespace isobar::app {
namespace {

constexpr double kSetUpSeconds = 600;    // For what is not a trial: filling arrays, compiling, the reference.
constexpr double kCheckedSlowdown = 10;  // What a checked launch is allowed, against a plain one.

class Child {
 public:
  explicit Child(const wire::Tune& request) {
    std::array<int, 2> toChild{};
    std::array<int, 2> fromChild{};
    if (pipe2(toChild.data(), O_CLOEXEC) != 0 || pipe2(fromChild.data(), O_CLOEXEC) != 0)
      throw engine::RunError("No pipe could be made for the trials.");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, toChild[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fromChild[1], STDOUT_FILENO);
    std::string program = engine::programNamed("isobar");
    std::string verb = "trials";
    const std::array<char*, 3> arguments{program.data(), verb.data(), nullptr};
    const int error = posix_spawn(&id_, program.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    close(toChild[0]);
    close(fromChild[1]);
    wire::Command command;
    *command.mutable_tune() = request;
    if (error == 0) engine::writeAll(toChild[1], profiler::streamHeader() + profiler::encodeFrame(command));
    close(toChild[1]);
    records_ = fromChild[0];
    if (error == 0) return;
    close(records_);
    throw engine::RunError(fmt::format("{} could not be started: {}.", program, std::strerror(error)));
  }
  Child(const Child&) = delete;
  ~Child() {
    close(records_);
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }

  enum class Wait { Record, Nothing, Gone };
  /// Waits a twentieth of a second at most.
  Wait next(wire::Record& record) {
    if (decoder_.next(record)) return Wait::Record;
    pollfd waiting{records_, POLLIN, 0};
    if (poll(&waiting, 1, 50) <= 0) return Wait::Nothing;
    std::array<char, 65536> bytes{};
    const ssize_t count = read(records_, bytes.data(), bytes.size());
    if (count <= 0) return Wait::Gone;
    decoder_.feed({bytes.data(), static_cast<std::size_t>(count)});
    return decoder_.next(record) ? Wait::Record : Wait::Nothing;
  }

 private:
  pid_t id_ = 0;
  int records_ = -1;
  profiler::FrameDecoder decoder_;
};

class Supervisor {
 public:
  Supervisor(wire::Tune request, const profiler::RecordSink& sink, const std::function<bool()>& isCancelled)
      : request_(std::move(request)),
        sink_(sink),
        isCancelled_(isCancelled),
        timeoutSeconds_(request_.timeout_seconds() > 0 ? request_.timeout_seconds() : kUsualTimeoutSeconds) {}

  void run() {
    const double budget = request_.budget_seconds();
    while (!runChild()) {
      if (budget > 0) request_.set_budget_seconds(std::max(1e-3, budget - engine::secondsSince(startNs_)));
    }
  }

 private:
  /// Returns false if another child is needed.
  bool runChild() {
    Child child(request_);
    wire::Trying trying;
    bool isChecking = false;
    bool hasCrashed = false;
    for (std::int64_t heardNs = engine::nowNs();;) {
      wire::Record record;
      const Child::Wait wait = child.next(record);
      if (isCancelled_()) return cancel();
      if (wait == Child::Wait::Gone)
        return hasCrashed ? false : blame(trying, wire::Trial::CRASHED, "The process of the trials died.");
      if (wait == Child::Wait::Nothing) {
        // Shapes that are timed together have each finished once already, and now run a dozen times over.
        const double launches = trying.is_timing() ? 12 * trying.shapes_size() : isChecking ? kCheckedSlowdown : 1;
        const double limit = hasBegun(trying) ? timeoutSeconds_ * launches : kSetUpSeconds;
        if (engine::secondsSince(heardNs) < limit) continue;
        return blame(trying, wire::Trial::TIMED_OUT,
                     fmt::format("{} did not finish within {} s.", isChecking ? "Its checked launch" : "It", limit));
      }
      heardNs = engine::nowNs();
      if (record.has_notice()) {
        if (hasCrashed) return false;
        if (record.notice().level() == wire::Notice::REFUSED) throw engine::InputError(record.notice().text());
        return blame(trying, wire::Trial::CRASHED, record.notice().text());
      }
      if (record.has_trying()) {
        isChecking = hasBegun(record.trying()) && !record.trying().is_timing()
                     && record.trying().SerializeAsString() != trying.SerializeAsString();
        trying = record.trying();
      }
      if (record.has_trial()) keep(record.trial());
      hasCrashed = record.has_trial() && record.trial().outcome() == wire::Trial::CRASHED && hasBegun(trying);
      if (record.has_tuned()) return finish(record);
      if (!record.has_run() || !std::exchange(hasOpened_, true)) sink_(record);
    }
  }

  static bool hasBegun(const wire::Trying& trying) { return trying.shapes_size() > 0; }

  void keep(const wire::Trial& trial) {
    if (known_.insert(profiler::launchText(trial.kernel(), trial.shape())).second) *request_.add_known() = trial;
  }

  bool blame(const wire::Trying& trying, wire::Trial::Outcome outcome, const std::string& why) {
    if (!hasBegun(trying)) throw engine::RunError(why);
    if (trying.kernel().empty()) throw engine::RunError("The reference failed, so no trial can be checked. " + why);
    if (trying.shapes_size() > 1) {
      request_.set_one_by_one(true);
      return false;
    }
    wire::Trial trial;
    trial.set_kernel(trying.kernel());
    *trial.mutable_shape() = trying.shapes(0);
    trial.set_outcome(outcome);
    trial.set_detail(why);
    keep(trial);
    return false;
  }

  bool cancel() {
    wire::Record record;
    record.mutable_tuned()->set_was_cancelled(true);
    record.mutable_tuned()->set_is_search(request_.shapes().empty() && request_.axes().empty());
    return finish(record);
  }

  bool finish(wire::Record& record) {
    record.mutable_tuned()->set_seconds(engine::secondsSince(startNs_));
    sink_(record);
    return true;
  }

  const std::int64_t startNs_ = engine::nowNs();
  wire::Tune request_;
  const profiler::RecordSink& sink_;
  const std::function<bool()>& isCancelled_;
  double timeoutSeconds_;
  std::set<std::string> known_;
  bool hasOpened_ = false;
};

}  // namespace

void superviseTuning(const wire::Start& run, wire::Tune request, const profiler::RecordSink& sink,
                     const std::function<bool()>& isCancelled) {
  std::signal(SIGPIPE, SIG_IGN);
  *request.mutable_run() = run;
  Supervisor(std::move(request), sink, isCancelled).run();
}

void serveTrials(int input, int output) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // A hung kernel must not outlive its supervisor,
  std::signal(SIGINT, SIG_IGN);      // which alone answers Ctrl-C.
  engine::writeAll(output, profiler::streamHeader());
  // Each record is written before the next launch, so the supervisor knows what was running whatever happens.
  const profiler::RecordSink sink = [output](const wire::Record& record) {
    engine::writeAll(output, profiler::encodeFrame(record));
  };
  try {
    const wire::Tune request = CommandQueue(input).pop(kSetUpSeconds).value_or(wire::Command()).tune();
    profiler::Session session =
        openSession(request.run(), {.trace = false, .keepHistory = false, .useTuned = false, .isForTrials = true});
    for (const wire::Record& record : session.opening()) sink(record);
    session.tune(request, sink, [] { return false; });
  } catch (const engine::InputError& error) {
    sink(profiler::noticeOf(wire::Notice::REFUSED, error.what()));
  } catch (const engine::RunError& error) {
    sink(profiler::noticeOf(wire::Notice::FAILURE, error.what()));
  }
}

}  // namespace isobar::app
