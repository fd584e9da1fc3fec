#pragma once

// Starting this program on several ranks.

#include <functional>
#include <string>
#include <vector>

namespace isobar::app {

/// The words that run this program with these arguments on this host.
std::vector<std::string> commandOnRanks(int ranks, const std::vector<std::string>& arguments);

/// Runs a command whose outputs go to two files, and returns its exit code. It ends if this process does.
int runToEnd(std::vector<std::string> words, const std::string& output = {}, const std::string& errors = {});

/// Runs this program on so many ranks and exits as they do, unless this process is already one of them. Throws
/// InputError if a launcher started another number, and RunError if there is no mpirun.
void becomeRanks(int ranks, const std::vector<std::string>& arguments);

/// Under a launcher, rank 0 runs `body` while the others follow its orders. Returns the exit code.
int leadOrFollow(const std::function<int()>& body);

}  // namespace isobar::app
