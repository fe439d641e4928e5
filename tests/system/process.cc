#include "tests/system/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/clock.h"
#include "nlohmann/json.hpp"

namespace spar {
namespace {

constexpr int64_t kMaxStreamBytes = 1 << 26;
// Long enough for a busy machine: only a hang should reach it.
constexpr absl::Duration kPatience = absl::Minutes(3);

void Redirect(int stream, const Path& file) {
  dup2(open(file.c_str(), O_RDWR | O_CLOEXEC), stream);
}

}  // namespace

Process::Process(const Path& folder, const Path& program,
                 const Words& arguments) {
  const Path output = streams_.Write("output", "");
  const Path errors = streams_.Write("errors", "");
  std::vector<const char*> argv = {program.c_str()};
  for (const std::string& word : arguments) argv.push_back(word.c_str());
  argv.push_back(nullptr);

  pid_ = fork();
  if (pid_ < 0) throw std::runtime_error("cannot fork");
  if (pid_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  Redirect(STDIN_FILENO, "/dev/null");
  Redirect(STDOUT_FILENO, output);
  Redirect(STDERR_FILENO, errors);
  setenv("XDG_CACHE_HOME", (folder / ".cache").c_str(), /*replace=*/1);
  // Or each test of draughts would begin by building its own.
  setenv("SPAR_TABLES", "off", /*replace=*/0);
  unsetenv("SPAR_COMMAND");
  if (chdir(folder.c_str()) == 0) {
    execv(program.c_str(), const_cast<char**>(argv.data()));
  }
  _exit(127);
}

Process::~Process() {
  if (!IsRunning()) return;
  kill(pid_, SIGKILL);
  Reap(0);
}

void Process::Reap(int options) {
  int status = 0;
  if (exit_status_.has_value() || waitpid(pid_, &status, options) <= 0) return;
  exit_status_ =
      WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool Process::IsRunning() {
  Reap(WNOHANG);
  return !exit_status_.has_value();
}

Finished Process::Wait() {
  Reap(0);
  return {.exit_status = exit_status_.value(),
          .output = Must(ReadFile(streams_ / "output", kMaxStreamBytes)),
          .errors = errors()};
}

void Process::Signal(int signal) {
  if (IsRunning()) kill(pid_, signal);
}

Finished Process::SignalAndWait(int signal) {
  Signal(signal);
  WaitUntil("the process ends", [this] { return !IsRunning(); });
  return Wait();
}

std::string Process::errors() const {
  return Must(ReadFile(streams_ / "errors", kMaxStreamBytes));
}

// The tests are built into the same folder.
Path SparBinary() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / "spar";
}

Finished Spar(const ScratchFolder& folder, const Words& arguments) {
  return Process(folder.path(), SparBinary(), arguments).Wait();
}

std::string OutputOf(const ScratchFolder& folder, const Words& arguments) {
  const Finished finished = Spar(folder, arguments);
  if (finished.exit_status != 0) {
    throw std::runtime_error(absl::StrCat("spar ", arguments[0], " ended with ",
                                          finished.exit_status, ":\n",
                                          finished.errors));
  }
  return finished.output;
}

double Field(const std::string& json, std::string_view name) {
  return nlohmann::json::parse(json).at(name).get<double>();
}

void WaitUntil(std::string_view what, const std::function<bool()>& condition) {
  const absl::Time deadline = SteadyNow() + kPatience;
  while (!condition()) {
    if (SteadyNow() > deadline) {
      throw std::runtime_error(absl::StrCat("gave up waiting until ", what));
    }
    absl::SleepFor(absl::Milliseconds(100));
  }
}

}  // namespace spar
