#include "app/worker/launcher.h"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "engine/core/error.h"
#include "engine/registry.h"
#include "profiler/session/crew.h"

namespace isobar::app {

/// Unbound, the ranks share the cores evenly among their threads, however many there are of each.
std::vector<std::string> commandOnRanks(int ranks, const std::vector<std::string>& arguments) {
  std::vector<std::string> words;
  if (ranks > 1)
    words = {"mpirun", "--quiet", "--allow-run-as-root", "--oversubscribe", "--bind-to",
             "none",   "-n",      std::to_string(ranks)};
  words.push_back(std::filesystem::read_symlink("/proc/self/exe"));
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

void becomeRanks(int ranks, const std::vector<std::string>& arguments) {
  const int launched = engine::Ranks::launched();
  if (launched == ranks) return;
  if (launched > 1)
    throw engine::InputError(fmt::format("--ranks is {}, but the launcher started {}.", ranks, launched));
  std::vector<std::string> words = commandOnRanks(ranks, arguments);
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  execvp(pointers[0], pointers.data());
  throw engine::RunError("A run on several ranks needs Open MPI's mpirun; install it, or add its folder to PATH.");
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
