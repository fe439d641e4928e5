#include "engine/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "base/sleep.h"
#include "base/status_macros.h"

namespace spar {
namespace {

constexpr size_t kMaxReplyLineBytes = 1 << 20;
constexpr size_t kErrorBytesKept = 400;
constexpr absl::Duration kTimeToExit = absl::Milliseconds(500);

void Close(int& descriptor) {
  if (descriptor >= 0) close(std::exchange(descriptor, -1));
}

// A connection to the child. It is a socket and not a pipe for the child's
// input, because only a socket can be written without risk of SIGPIPE.
struct Channel {
  enum class Kind : uint8_t { kToChild, kFromChild };

  explicit Channel(Kind kind) {
    std::array<int, 2> ends = {-1, -1};
    const int result =
        kind == Kind::kToChild
            ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data())
            : pipe2(ends.data(), O_CLOEXEC);
    if (result != 0) return;
    ours = ends[0];
    theirs = ends[1];
  }
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel() {
    Close(ours);
    Close(theirs);
  }

  int ours = -1;
  int theirs = -1;
};

// Runs in the forked child, which may call only async-signal-safe functions.
// Writes errno to `failure` if the program cannot be run.
[[noreturn]] void Execute(char* const* argv, std::array<int, 3> streams,
                          int failure) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int i = 0; i < 3; ++i) dup2(streams[i], i);
  execvp(argv[0], argv);
  const int error = errno;
  _exit(write(failure, &error, sizeof error) > 0 ? 127 : 126);
}

// Appends what can be read at once. False at the end of the stream.
bool ReadSome(int descriptor, std::string& text) {
  std::array<char, 4096> buffer;
  const ssize_t size = read(descriptor, buffer.data(), buffer.size());
  if (size > 0) text.append(buffer.data(), size);
  return size > 0 || (size < 0 && errno == EINTR);
}

}  // namespace

absl::StatusOr<std::unique_ptr<ChildProcess>> ChildProcess::Start(
    std::span<const std::string> words) {
  std::vector<std::string> arguments(words.begin(), words.end());
  std::vector<char*> argv(arguments.size() + 1);
  for (size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();

  Channel input(Channel::Kind::kToChild);
  Channel output(Channel::Kind::kFromChild);
  Channel errors(Channel::Kind::kFromChild);
  Channel failure(Channel::Kind::kFromChild);
  const bool connected = input.ours >= 0 && output.ours >= 0 &&
                         errors.ours >= 0 && failure.ours >= 0;
  const pid_t pid = connected ? fork() : -1;
  if (pid < 0)
    return absl::ErrnoToStatus(errno, absl::StrCat("cannot run ", words[0]));
  if (pid == 0) {
    Execute(argv.data(), {input.theirs, output.theirs, errors.theirs},
            failure.theirs);
  }

  std::unique_ptr<ChildProcess> child(new ChildProcess);
  child->pid_ = pid;
  child->input_ = std::exchange(input.ours, -1);
  child->output_ = std::exchange(output.ours, -1);
  child->errors_ = std::exchange(errors.ours, -1);
  Close(failure.theirs);
  int error = 0;
  if (TEMP_FAILURE_RETRY(read(failure.ours, &error, sizeof error)) > 0) {
    return absl::NotFoundError(absl::StrCat(
        "cannot run ", words[0], ": ", std::generic_category().message(error)));
  }
  return child;
}

ChildProcess::~ChildProcess() {
  Close(input_);
  AwaitExit();
  // The child is not yet reaped, so its number still names our group.
  kill(-pid_, SIGKILL);
  kill(pid_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, 0));
  Close(output_);
  Close(errors_);
}

absl::Status ChildProcess::WriteLine(std::string_view line) {
  const std::string text = absl::StrCat(line, "\n");
  if (send(input_, text.data(), text.size(), MSG_NOSIGNAL | MSG_DONTWAIT) ==
      std::ssize(text)) {
    return absl::OkStatus();
  }
  return absl::UnavailableError(AwaitExit());
}

absl::StatusOr<std::string> ChildProcess::ReadLine(
    absl::Time deadline, const std::stop_token& stop) {
  while (true) {
    if (stop.stop_requested()) return absl::CancelledError("it was stopped");
    if (absl::Now() > deadline)
      return absl::DeadlineExceededError("it did not answer in time");
    if (const size_t end = unread_.find('\n'); end != std::string::npos) {
      std::string line = unread_.substr(0, end);
      unread_.erase(0, end + 1);
      if (line.ends_with('\r')) line.pop_back();
      return line;
    }
    if (unread_.size() > kMaxReplyLineBytes)
      return absl::OutOfRangeError("it wrote a line of over 1 MiB");
    SPAR_RETURN_IF_ERROR(AwaitOutput());
  }
}

std::string ChildProcess::LastErrors() {
  // A full pipe takes 16 reads, and a program may never stop writing.
  for (int i = 0; i < 16 && ReadErrors(); ++i) {
  }
  std::string text = last_errors_;
  for (char& letter : text) {
    if (!absl::ascii_isgraph(letter)) letter = ' ';
  }
  return absl::StrJoin(absl::StrSplit(text, ' ', absl::SkipEmpty()), " ");
}

absl::Status ChildProcess::AwaitOutput() {
  std::array<pollfd, 2> streams = {
      {{output_, POLLIN, 0}, {errors_, POLLIN, 0}}};
  poll(streams.data(), streams.size(), kPollMilliseconds);
  if (streams[1].revents != 0) ReadErrors();
  if (streams[0].revents == 0 || ReadSome(output_, unread_))
    return absl::OkStatus();
  return absl::UnavailableError(AwaitExit());
}

// False if there was nothing to read.
bool ChildProcess::ReadErrors() {
  pollfd stream = {errors_, POLLIN, 0};
  if (poll(&stream, 1, 0) <= 0) return false;
  if (!ReadSome(errors_, last_errors_)) Close(errors_);
  if (last_errors_.size() > kErrorBytesKept)
    last_errors_.erase(0, last_errors_.size() - kErrorBytesKept);
  return true;
}

std::string ChildProcess::AwaitExit() const {
  const absl::Time deadline = absl::Now() + kTimeToExit;
  for (; absl::Now() < deadline; absl::SleepFor(absl::Milliseconds(2))) {
    siginfo_t ending = {};
    if (waitid(P_PID, pid_, &ending, WEXITED | WNOHANG | WNOWAIT) != 0) break;
    if (ending.si_pid == 0) continue;
    return absl::StrCat(ending.si_code == CLD_EXITED
                            ? "it exited with status "
                            : "it was killed by signal ",
                        ending.si_status);
  }
  return "it closed the connection";
}

}  // namespace spar
