#include "engine/process/process_guard.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <string_view>

// All of this runs after a fork among threads, so it may neither allocate nor
// take a lock.

namespace spar::engine {
namespace {

constexpr int kCloseRangeCall = 436;  // Older C libraries do not name it.
constexpr int kLifeline = 0;          // Where the guard keeps it.

[[noreturn]] void ReportFailure(int descriptor) {
  const int error = errno;
  _exit(write(descriptor, &error, sizeof error) > 0 ? 127 : 126);
}

[[noreturn]] void RunProgram(char* const* argv,
                             const GuardDescriptors& descriptors) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (int i = 0; i < 3; ++i) dup2(descriptors.streams[i], i);
  execvp(argv[0], argv);
  ReportFailure(descriptors.failure);
}

// Any other would hold open a pipe, a lock or another guard's lifeline.
void KeepOnlyLifeline(int lifeline) {
  dup2(lifeline, kLifeline);
  if (syscall(kCloseRangeCall, kLifeline + 1, ~0U, 0) == 0) return;
  rlimit files = {};
  getrlimit(RLIMIT_NOFILE, &files);
  const auto end = static_cast<int>(std::min<rlim_t>(files.rlim_cur, 1 << 16));
  for (int i = kLifeline + 1; i < end; ++i) close(i);
}

// Reaps the children that have ended, and reports the program if it is one.
bool HasEnded(pid_t program) {
  int status = 0;
  for (pid_t ended = 0; ended != program;) {
    ended = waitpid(-1, &status, WNOHANG);
    if (ended <= 0) return false;
  }
  const bool exited = WIFEXITED(status);
  const ProgramEnd end = {exited,
                          exited ? WEXITSTATUS(status) : WTERMSIG(status)};
  [[maybe_unused]] const ssize_t told = write(kLifeline, &end, sizeof end);
  return true;
}

void WatchProgram(pid_t program) {
  sigset_t child;
  sigemptyset(&child);
  sigaddset(&child, SIGCHLD);
  const int endings = signalfd(-1, &child, SFD_NONBLOCK);
  std::array<pollfd, 2> events = {
      {{kLifeline, POLLIN, 0}, {endings, POLLIN, 0}}};
  while (!HasEnded(program) && events[0].revents == 0) {
    poll(events.data(), events.size(), /*timeout=*/-1);
    signalfd_siginfo ending;
    [[maybe_unused]] const ssize_t heard =
        read(endings, &ending, sizeof ending);
  }
}

// Their own children then become ours. False if there were none to kill.
bool KillChildren() {
  std::array<char, 4096> list;
  const int file = open("/proc/thread-self/children", O_RDONLY);
  const ssize_t size = read(file, list.data(), list.size());
  close(file);
  if (size <= 0) return false;
  bool killed = false;
  pid_t child = 0;
  for (const char letter : std::string_view(list.data(), size)) {
    if (letter != ' ') {
      child = (10 * child) + (letter - '0');
      continue;
    }
    if (kill(child, SIGKILL) == 0) killed |= waitpid(child, nullptr, 0) > 0;
    child = 0;
  }
  return killed;
}

}  // namespace

void GuardProgram(char* const* argv, const GuardDescriptors& descriptors) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  std::signal(SIGCHLD, SIG_DFL);
  // Under another name it outlives `killall -9 spar`.
  prctl(PR_SET_NAME, "engine-guard");
  prctl(PR_SET_CHILD_SUBREAPER, 1);

  const pid_t program = setpgid(0, 0) == 0 ? fork() : -1;
  if (program < 0) ReportFailure(descriptors.failure);
  if (program == 0) RunProgram(argv, descriptors);

  KeepOnlyLifeline(descriptors.lifeline);
  WatchProgram(program);
  while (KillChildren()) {
  }
  kill(0, SIGKILL);  // Our group, in case the system does not list children.
  _exit(0);
}

}  // namespace spar::engine
