// Preloaded, this kills the program just before the write that KILL_AT_WRITE numbers.

#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

namespace {

const pid_t kProgram = getpid();
int writes = 0;

}  // namespace

extern "C" ssize_t pwrite(int file, const void* bytes, size_t count, off_t offset) {
  if (++writes == std::atoi(std::getenv("KILL_AT_WRITE"))) kill(kProgram, SIGKILL);
  return syscall(SYS_pwrite64, file, bytes, count, offset);
}
