#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "app/cli/commands.h"
#include "engine/core/error.h"
#include "engine/exec/ranks.h"

namespace isobar::app {

void serveCommand(void (*serve)(int input, int output)) {
  // A launcher gives each rank a terminal of its own, which passes every byte.
  if (isatty(STDOUT_FILENO) && !engine::Ranks::world()) {
    throw engine::InputError(
        "This command speaks a binary stream to another program; in a terminal, use `isobar run`.");
  }
  // The stream moves to a private descriptor, so that whatever a kernel or a library prints goes to the log instead.
  const int stream = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::signal(SIGPIPE, SIG_IGN);
  serve(STDIN_FILENO, stream);
}

}  // namespace isobar::app
