#include "engine/process/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/clock.h"
#include "base/status.h"
#include "engine/process/process_guard.h"

namespace spar::engine {
namespace {

constexpr char kUnquoted = '\0';

bool CanBeEscaped(char letter, char quote) {
  return quote == kUnquoted ||
         (quote == '"' && (letter == '"' || letter == '\\'));
}

}  // namespace

absl::StatusOr<std::vector<std::string>> SplitCommand(
    std::string_view command) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = kUnquoted;
  for (size_t i = 0; i < command.size(); ++i) {
    const char letter = command[i];
    if (quote == kUnquoted && absl::ascii_isspace(letter)) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    if (letter == '\\' && i + 1 < command.size() &&
        CanBeEscaped(command[i + 1], quote)) {
      words.back() += command[++i];
    } else if (quote == kUnquoted && (letter == '\'' || letter == '"')) {
      quote = letter;
    } else if (letter == quote) {
      quote = kUnquoted;
    } else {
      words.back() += letter;
    }
  }
  if (quote != kUnquoted) {
    return BadInput("the command has an unclosed ",
                    std::string_view(&quote, 1));
  }
  if (words.empty()) return BadInput("the command is empty");
  return words;
}

namespace {

constexpr size_t kMaxReplyLineBytes = 1 << 20;
constexpr size_t kMaxBytesBetweenWrites = 8 << 20;
constexpr size_t kErrorBytesKept = 400;
// No more are made at once, as a program may never stop writing.
constexpr int kReadsOfFullPipe = 16;
constexpr int kMillisecondsToExit = 500;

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
  Channel lifeline(Channel::Kind::kToChild);
  const bool connected = input.ours >= 0 && output.ours >= 0 &&
                         errors.ours >= 0 && failure.ours >= 0 &&
                         lifeline.ours >= 0;
  const pid_t pid = connected ? fork() : -1;
  if (pid < 0)
    return absl::ErrnoToStatus(errno, absl::StrCat("cannot run ", words[0]));
  if (pid == 0) {
    GuardProgram(argv.data(), {{input.theirs, output.theirs, errors.theirs},
                               failure.theirs,
                               lifeline.theirs});
  }

  std::unique_ptr<ChildProcess> child(new ChildProcess);
  child->guard_ = pid;
  child->lifeline_ = std::exchange(lifeline.ours, -1);
  child->input_ = std::exchange(input.ours, -1);
  child->output_ = std::exchange(output.ours, -1);
  child->errors_ = std::exchange(errors.ours, -1);
  Close(lifeline.theirs);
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
  Close(lifeline_);
  kill(guard_, SIGCONT);  // The program may have stopped its whole group.
  siginfo_t ending = {};
  TEMP_FAILURE_RETRY(waitid(P_PID, guard_, &ending, WEXITED | WNOWAIT));
  // In case the guard was killed. Until it is reaped its number is still ours.
  kill(-guard_, SIGKILL);
  waitpid(guard_, nullptr, 0);
  Close(output_);
  Close(errors_);
}

absl::Status ChildProcess::WriteLine(std::string_view line) {
  bytes_since_write_ = 0;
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
    if (bytes_since_write_ > kMaxBytesBetweenWrites)
      return absl::OutOfRangeError("it wrote over 8 MiB and no reply");
    if (const size_t end = unread_.find('\n'); end != std::string::npos) {
      std::string line = unread_.substr(0, end);
      unread_.erase(0, end + 1);
      bytes_since_write_ += end + 1;
      if (line.ends_with('\r')) line.pop_back();
      return line;
    }
    if (unread_.size() > kMaxReplyLineBytes)
      return absl::OutOfRangeError("it wrote a line of over 1 MiB");
    if (SteadyNow() <= deadline) {
      SPAR_RETURN_IF_ERROR(AwaitOutput());
    } else if (std::exchange(last_missed_deadline_, deadline) != deadline) {
      ReadWaitingOutput();
    } else {
      return absl::DeadlineExceededError("it did not answer in time");
    }
  }
}

void ChildProcess::DiscardOutput() {
  ReadWaitingOutput();
  unread_.clear();
  LastErrors();
}

std::string ChildProcess::LastErrors() {
  for (int i = 0; i < kReadsOfFullPipe && ReadErrors(); ++i) {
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

void ChildProcess::ReadWaitingOutput() {
  pollfd stream = {output_, POLLIN, 0};
  for (int i = 0; i < kReadsOfFullPipe && poll(&stream, 1, 0) > 0; ++i)
    ReadSome(output_, unread_);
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
  pollfd report = {lifeline_, POLLIN, 0};
  TEMP_FAILURE_RETRY(poll(&report, 1, kMillisecondsToExit));
  ProgramEnd end;
  if (recv(lifeline_, &end, sizeof end, MSG_PEEK | MSG_DONTWAIT) <= 0)
    return "it closed the connection";
  return absl::StrCat(
      end.exited ? "it exited with status " : "it was killed by signal ",
      end.number);
}

}  // namespace spar::engine
