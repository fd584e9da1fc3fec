#include "app/worker/launcher.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <fstream>
#include <regex>

#include "engine/core/error.h"
#include "engine/core/installation.h"
#include "engine/core/temporary_folder.h"
#include "engine/core/text.h"
#include "engine/core/user_files.h"
#include "engine/registry.h"
#include "profiler/session/crew.h"

namespace isobar::app {
namespace {

constexpr int kNotFound = 127;
std::atomic<int> interrupts = 0;

/// Interrupted itself, mpirun would kill the ranks a second later, and in some set-ups it passes no signal on. So they
/// are told directly, and can save their work.
void interruptRanks(pid_t launcher) {
  bool hasRanks = false;
  for (std::error_code ignored; const auto& process : std::filesystem::directory_iterator("/proc", ignored)) {
    const std::optional<pid_t> id = engine::parseNumber<pid_t>(process.path().filename().string());
    std::ifstream status(process.path() / "status");
    for (std::string line; id && std::getline(status, line);) {
      if (line == fmt::format("PPid:\t{}", launcher)) hasRanks = kill(*id, SIGUSR1) == 0 || hasRanks;
    }
  }
  if (!hasRanks) kill(launcher, SIGKILL);
}

/// Told to stop while its ranks are starting, mpirun can hang. So if this process dies, another kills it a little
/// later.
pid_t startUndertaker(pid_t launcher) {
  const auto handle = static_cast<int>(syscall(SYS_pidfd_open, launcher, 0));
  const pid_t parent = getpid();
  const pid_t id = fork();
  if (id != 0) {
    close(handle);
    return id;
  }
  setsid();
  dup2(handle, 0);
  closefrom(1);
  while (getppid() == parent) sleep(1);
  sleep(3);
  syscall(SYS_pidfd_send_signal, 0, SIGKILL, nullptr, 0);
  _exit(0);
}

int runToEnd(std::vector<std::string> words, const std::string& output = {}, const std::string& errors = {}) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  const pid_t id = fork();
  if (id < 0) throw engine::RunError("No process could be started.");
  if (id == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    setsid();  // The terminal's Ctrl-C is the parent's to pass on.
    if (!output.empty() || isatty(STDIN_FILENO)) dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    if (!output.empty()) dup2(creat(output.c_str(), 0600), STDOUT_FILENO);
    if (!errors.empty()) dup2(creat(errors.c_str(), 0600), STDERR_FILENO);
    execvp(pointers[0], pointers.data());
    _exit(kNotFound);
  }
  const pid_t undertaker = startUndertaker(id);
  int status = 0;
  do {
    for (; interrupts > 0; --interrupts) interruptRanks(id);
  } while (waitpid(id, &status, 0) < 0 && errno == EINTR);
  if (undertaker > 0 && kill(undertaker, SIGKILL) == 0) waitpid(undertaker, nullptr, 0);
  if (WIFEXITED(status) && WEXITSTATUS(status) == kNotFound)
    throw engine::RunError("A run on several ranks needs Open MPI's mpirun; install it, or add its folder to PATH.");
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

/// Unbound, the ranks share the cores evenly among their threads, however many there are of each.
std::vector<std::string> commandOnRanks(int ranks, const std::vector<std::string>& arguments) {
  std::vector<std::string> words;
  if (ranks > 1)
    words = {"mpirun", "--quiet", "--allow-run-as-root", "--oversubscribe", "--bind-to",
             "none",   "-n",      std::to_string(ranks)};
  words.push_back(engine::ownProgram());
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

std::string outputOf(const std::vector<std::string>& words) {
  const engine::TemporaryFolder folder;
  const int code = runToEnd(words, folder.path() / "output", folder.path() / "errors");
  if (code == 0) return engine::readFile(folder.path() / "output");
  const std::string errors = engine::readFile(folder.path() / "errors").substr(0, 4096);
  std::smatch found;
  const bool hasSaid = std::regex_search(errors, found, std::regex("isobar(?:-ui)?: (.+)"))
                       || std::regex_search(errors, found, std::regex("(\\w.*)"));
  const std::string complaint = hasSaid ? found.str(1) : fmt::format("{} ended with code {}.", words.front(), code);
  if (code == 2) throw engine::InputError(complaint);
  throw engine::RunError(complaint);
}

void becomeRanks(int ranks, const std::vector<std::string>& arguments) {
  const int launched = engine::Ranks::launched();
  if (launched == ranks) return;
  if (launched > 1)
    throw engine::InputError(fmt::format("--ranks is {}, but the launcher started {}.", ranks, launched));
  struct sigaction action {};
  action.sa_handler = [](int) { ++interrupts; };
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) sigaction(signal, &action, nullptr);
  const int code = runToEnd(commandOnRanks(ranks, arguments));
  if (code > 128) throw engine::RunError(fmt::format("A rank was ended by a signal ({}).", strsignal(code - 128)));
  std::exit(code);
}

int leadOrFollow(const std::function<int()>& body) {
  if (engine::Ranks::launched() < 2) return body();
  engine::Ranks& ranks = engine::Ranks::join();
  int code = 0;
  if (ranks.rank() == 0) {
    code = body();
    profiler::dismiss(ranks);
  } else {
    profiler::followOrders(ranks, engine::workloadType);
  }
  ranks.leave(code);
  return code;
}

}  // namespace isobar::app
