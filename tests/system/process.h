#ifndef SPAR_TESTS_SYSTEM_PROCESS_H_
#define SPAR_TESTS_SYSTEM_PROCESS_H_

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "tests/support/scratch_folder.h"

namespace spar {

using Words = std::vector<std::string>;

struct Finished {
  int exit_status = 0;  // 128 plus the signal, for a process that one killed.
  std::string output;
  std::string errors;
};

// A running program, which is killed when this is destroyed or the tests end.
class Process {
 public:
  // `folder` is its working folder, and holds its cache.
  Process(const Path& folder, const Path& program, const Words& arguments);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  bool IsRunning();
  Finished Wait();
  void Signal(int signal);
  Finished SignalAndWait(int signal);

  // What it has written to standard error so far.
  std::string errors() const;

 private:
  void Reap(int options);

  ScratchFolder streams_;
  pid_t pid_;
  std::optional<int> exit_status_;
};

// The binary under test.
Path SparBinary();

// Runs `spar` to its end.
Finished Spar(const ScratchFolder& folder, const Words& arguments);
// The same, for its output. Fails the test, and leaves it, if `spar` fails.
std::string OutputOf(const ScratchFolder& folder, const Words& arguments);

// A numeric field of the JSON object that `json` holds.
double Field(const std::string& json, std::string_view name);

// Fails the test, and leaves it, if `condition` does not come true in minutes.
void WaitUntil(std::string_view what, const std::function<bool()>& condition);

}  // namespace spar

#endif  // SPAR_TESTS_SYSTEM_PROCESS_H_
