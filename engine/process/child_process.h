#ifndef SPAR_ENGINE_PROCESS_CHILD_PROCESS_H_
#define SPAR_ENGINE_PROCESS_CHILD_PROCESS_H_

#include <sys/types.h>

#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace spar::engine {

// Splits a command at white space, into one word or more. Quotes ('' or "") and
// backslashes keep a word together as they do in a shell. Nothing is expanded,
// and no other character is special.
absl::StatusOr<std::vector<std::string>> SplitCommand(std::string_view command);

// An outside program that we talk to in lines. It has a process group of its
// own, so that Ctrl-C does not reach it. A guard
// (engine/process/process_guard.h) sees that neither it nor anything that it
// starts outlives us.
class ChildProcess {
 public:
  // The first word names the program, which is looked for in PATH.
  static absl::StatusOr<std::unique_ptr<ChildProcess>> Start(
      std::span<const std::string> words);

  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  // Closes the program's input, gives it a moment to exit, and kills it.
  ~ChildProcess();

  // Never waits: a program that has stopped reading is an error.
  absl::Status WriteLine(std::string_view line);

  // The next line of standard output, without its LF or CRLF. A line of over
  // 1 MiB is an error, and so is over 8 MiB since our own last line. The
  // deadline is by SteadyNow. What it has written when we see that the deadline
  // has passed still counts, as it may be we who were held up.
  absl::StatusOr<std::string> ReadLine(absl::Time deadline,
                                       const std::stop_token& stop);

  // Reads some of what it has written, lest it wait for room to write more.
  void DiscardOutput();

  // The end of what it has written to standard error, as one line.
  std::string LastErrors();

 private:
  ChildProcess() = default;

  absl::Status AwaitOutput();
  void ReadWaitingOutput();
  bool ReadErrors();
  // How the program ended, in words, if it does so within a moment.
  std::string AwaitExit() const;

  pid_t guard_ = -1;
  int lifeline_ = -1;
  int input_ = -1;
  int output_ = -1;
  int errors_ = -1;
  size_t bytes_since_write_ = 0;
  absl::Time last_missed_deadline_ = absl::InfinitePast();
  std::string unread_;
  std::string last_errors_;
};

}  // namespace spar::engine

#endif  // SPAR_ENGINE_PROCESS_CHILD_PROCESS_H_
