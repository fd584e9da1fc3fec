#pragma once

// Starting this program on several ranks.

#include <functional>
#include <string>
#include <vector>

namespace isobar::app {

/// The words that run this program with these arguments on this host.
std::vector<std::string> commandOnRanks(int ranks, const std::vector<std::string>& arguments);

/// Runs one of Isobar's programs, which ends if this process does, and returns what it printed. If it fails, its
/// complaint is thrown, as InputError if it refused its input and otherwise as RunError.
std::string outputOf(const std::vector<std::string>& words);

/// Runs this program on so many ranks and exits as they do, unless this process is already one of them. Throws
/// InputError if a launcher started another number, and RunError if there is no mpirun.
void becomeRanks(int ranks, const std::vector<std::string>& arguments);

/// Under a launcher, rank 0 runs `body` while the others follow its orders. Returns the exit code.
int leadOrFollow(const std::function<int()>& body);

}  // namespace isobar::app
