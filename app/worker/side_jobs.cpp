#include "app/worker/side_jobs.h"

#include "app/worker/request.h"
#include "app/worker/studies.h"
#include "profiler/compare/twin.h"
#include "profiler/ladder/ladder.h"

namespace isobar::app {

void runSideJob(const wire::Command& command, RecordSender& sender, const CommandQueue& commands) {
  const auto sink = [&](const wire::Record& record) { sender.send(record); };
  const auto isCancelled = [&] { return commands.holdsCancel(); };
  wire::Record end;
  end.set_ended("");
  try {
    if (command.has_climb()) profiler::climbLadder(typeOf(command.climb().run()), command.climb(), sink, isCancelled);
    if (command.has_twin()) profiler::runTwin(typeOf(command.twin().run()), command.twin(), sink, isCancelled);
    if (command.has_study()) runStudy(command.study(), sink, isCancelled);
  } catch (const std::runtime_error& error) {
    end.set_ended(error.what());
  }
  sender.send(std::move(end));
}

}  // namespace isobar::app
