#include "app/worker/serve.h"

#include "app/worker/host_files.h"
#include "app/worker/live_run.h"
#include "app/worker/request.h"
#include "app/worker/side_jobs.h"
#include "app/worker/watchdog.h"
#include "engine/core/error.h"
#include "engine/exec/ranks.h"
#include "engine/registry.h"
#include "engine/workload/user_code.h"
#include "profiler/capture/frame_codec.h"
#include "profiler/session/describe.h"

namespace isobar::app {
namespace {

wire::Record hello(const std::string& mirror) {
  wire::Record record;
  wire::Hello& greeting = *record.mutable_hello();
  greeting.set_version(ISOBAR_VERSION);
  greeting.set_protocol(profiler::kProtocol);
  greeting.set_ranks(engine::Ranks::launched());
  greeting.set_mirror(mirror);
  const engine::DeviceList list = engine::findDevices();
  for (const engine::Device& device : list.devices) *greeting.add_devices() = profiler::describe(device);
  greeting.set_why_no_gpu(list.whyNoGpu);
  for (const engine::WorkloadType& type : engine::workloadTypes()) *greeting.add_workloads() = profiler::describe(type);
  return record;
}

wire::Record build(const wire::Start& request) {
  wire::Record record;
  wire::Build& result = *record.mutable_build();
  if (request.settings().contains("file")) result.set_description_path(request.settings().at("file"));
  try {
    const engine::WorkloadType& type = typeOf(request);
    if (!type.build) throw engine::InputError("This workload has nothing to compile.");
    const engine::BuildReport report = type.build(deviceOf(request), settingsOf(request));
    result.set_source_path(report.sourcePath);
    result.set_succeeded(report.succeeded);
    result.set_log(report.log);
    result.set_ptx(report.ptx);
    result.set_target(report.target);
    result.set_registers(report.registers);
    result.set_spilled_bytes(report.spilledBytes);
  } catch (const std::runtime_error& error) {
    result.set_log(error.what());
  }
  return record;
}

class Worker {
 public:
  Worker(int input, int output)
      : watchdog_(output, [this] { files_.removeMirror(); }),
        sender_(output),
        commands_(input, [this](const wire::Receipt& receipt) {
          watchdog_.renew(receipt.lease_seconds());
          sender_.acknowledge(receipt.bytes());
        }) {
    sender_.send(hello(files_.mirror()));
  }

  void run() {
    for (double idleSeconds = 0; !sender_.isBroken();) {
      for (auto command = commands_.pop(idleSeconds); command; command = commands_.pop(0)) apply(*command);
      if (commands_.isExhausted()) return;
      idleSeconds = run_ ? run_->work() : 3600;
    }
  }

 private:
  void apply(const wire::Command& command) {
    try {
      if (command.has_pace()) pace_ = command;
      if (command.has_start()) {
        start(command.start());
      } else if (command.has_build()) {
        sender_.send(build(command.build()));
      } else if (command.has_put()) {
        files_.put(command.put());
      } else if (command.has_get() || command.has_list()) {
        wire::Record record;
        if (command.has_get()) *record.mutable_file() = HostFiles::get(command.get());
        if (command.has_list()) *record.mutable_folder() = HostFiles::list(command.list());
        sender_.send(std::move(record));
      } else if (!run_ && (command.has_climb() || command.has_twin() || command.has_study())) {
        runSideJob(command, sender_, commands_);
      } else if (run_) {
        run_->apply(command);
      } else if (!command.has_pace() && !command.has_cancel() && !command.has_query()) {
        throw engine::InputError("Nothing is running; choose settings that can run.");
      }
    } catch (const engine::InputError& error) {
      sendNotice(sender_, wire::Notice::REFUSED, error.what());
    } catch (const engine::OffenceError& error) {
      sendNotice(sender_, wire::Notice::REFUSED, error.what());
    }
  }

  /// The old run is given up only if the new one cannot be made beside it, and could be in its memory.
  void start(const wire::Start& request) {
    try {
      std::unique_ptr<LiveRun> next;
      try {
        if (run_) run_->stopTracing();
        next = std::make_unique<LiveRun>(request, sender_, commands_);
      } catch (const engine::MemoryError& shortage) {
        if (!run_ || request.keeps_state() || shortage.missingBytes > run_->bytesHeld()) throw;
        run_.reset();
        next = std::make_unique<LiveRun>(request, sender_, commands_);
      }
      if (run_ && request.keeps_state()) next->takeOver(*run_);
      run_ = std::move(next);
      run_->open();
      run_->apply(pace_);
    } catch (const std::runtime_error& error) {
      if (run_) run_->startTracing();
      sendNotice(sender_, run_ ? wire::Notice::REFUSED : wire::Notice::FAILURE, error.what(),
                 dynamic_cast<const engine::MissingGridError*>(&error) != nullptr);
    }
  }

  HostFiles files_;
  Watchdog watchdog_;
  RecordSender sender_;
  CommandQueue commands_;
  wire::Command pace_;
  std::unique_ptr<LiveRun> run_;
};

}  // namespace

void serve(int input, int output) { Worker(input, output).run(); }

}  // namespace isobar::app
