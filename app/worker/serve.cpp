#include "app/worker/serve.h"

#include "app/worker/live_run.h"
#include "engine/core/error.h"
#include "engine/registry.h"
#include "profiler/session/describe.h"

namespace isobar::app {
namespace {

wire::Record hello() {
  wire::Record record;
  wire::Hello& greeting = *record.mutable_hello();
  greeting.set_version(ISOBAR_VERSION);
  const engine::DeviceList list = engine::findDevices();
  for (const engine::Device& device : list.devices) *greeting.add_devices() = profiler::describe(device);
  greeting.set_why_no_gpu(list.whyNoGpu);
  for (const engine::WorkloadType& type : engine::workloadTypes()) *greeting.add_workloads() = profiler::describe(type);
  return record;
}

class Worker {
 public:
  Worker(int input, int output) : commands_(input), sender_(output) { sender_.send(hello()); }

  void run() {
    for (double idleSeconds = 0; !sender_.isBroken();) {
      for (auto command = commands_.pop(idleSeconds); command; command = commands_.pop(0)) apply(*command);
      if (commands_.isExhausted()) return;
      idleSeconds = run_ ? run_->work([this] { return commands_.hasCommand(); }) : 3600;
    }
  }

 private:
  void apply(const wire::Command& command) {
    try {
      if (command.has_pace()) pace_ = command;
      if (command.has_start()) {
        start(command.start());
      } else if (run_) {
        run_->apply(command);
      } else if (!command.has_pace()) {
        throw engine::InputError("Nothing is running; choose settings that can run.");
      }
    } catch (const engine::InputError& error) {
      sendNotice(sender_, wire::Notice::REFUSED, error.what());
    }
  }

  void start(const wire::Start& request) {
    const engine::WorkloadType& type =
        request.workload().empty() ? engine::workloadTypes().front() : engine::workloadType(request.workload());
    const engine::Settings settings(type.parameters, {request.settings().begin(), request.settings().end()});
    const engine::Device device =
        engine::chooseDevice(request.backend().empty() ? "auto" : request.backend(), request.gpu());
    run_.reset();  // Its memory may be needed.
    try {
      run_ = std::make_unique<LiveRun>(device, type, settings, sender_);
      run_->apply(pace_);
    } catch (const std::runtime_error& error) {
      sendNotice(sender_, wire::Notice::FAILURE, error.what());
    }
  }

  CommandQueue commands_;
  RecordSender sender_;
  wire::Command pace_;
  std::unique_ptr<LiveRun> run_;
};

}  // namespace

void serve(int input, int output) { Worker(input, output).run(); }

}  // namespace isobar::app
