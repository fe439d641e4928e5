#include "games/check/check_game.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <new>
#include <optional>
#include <string>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/clock.h"
#include "games/check/promises.h"
#include "games/check/trail.h"

namespace spar {
namespace {

// What the child process leaves for its parent.
struct Findings {
  Trail trail;
  int64_t games = 0;
  std::optional<absl::StatusCode> code;  // Once it has finished.
  FixedText<4096> message;
};

std::string WithMoves(std::string_view problem, std::string_view moves) {
  if (moves.empty()) return absl::StrCat("at the start, ", problem);
  return absl::StrCat(problem, ", after these moves:", moves);
}

absl::Status CheckHere(GameMaker make, const CheckOptions& options,
                       Findings& found) {
  found.trail.Begin("while it was loaded");
  const auto game = make();
  if (!game.ok()) return game.status();
  for (;
       found.games < options.games && found.trail.moves_played < options.moves;
       ++found.games) {
    const absl::Status status =
        CheckRandomGame(**game, options.seed + found.games, found.trail);
    if (!status.ok()) return absl::AbortedError(status.message());
  }
  if (found.trail.a_player_has_moved) return absl::OkStatus();
  return absl::AbortedError("the dice end every game before a player moves");
}

[[noreturn]] void RunChild(GameMaker make, const CheckOptions& options,
                           Findings& found) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core_file = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
  const absl::Status status = CheckHere(make, options, found);
  found.message.Append(status.message());
  found.code = status.code();
  _exit(0);
}

// Returns how the child ended, for a message.
std::string AwaitChild(pid_t child, const Trail& trail,
                       absl::Duration patience) {
  int64_t steps = -1;
  absl::Time deadline;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (const int64_t now = trail.steps; now != steps) {
      steps = now;
      deadline = SteadyNow() + patience;
    } else if (SteadyNow() > deadline) {
      kill(child, SIGKILL);
      waitpid(child, &status, 0);
      return "hung";
    }
    absl::SleepFor(absl::Milliseconds(5));
  }
  if (!WIFSIGNALED(status)) return "ended the program";
  // NOLINTNEXTLINE(concurrency-mt-unsafe)
  return absl::StrCat("crashed (", strsignal(WTERMSIG(status)), ")");
}

}  // namespace

absl::StatusOr<CheckCounts> CheckGame(GameMaker make,
                                      const CheckOptions& options) {
  void* shared = mmap(nullptr, sizeof(Findings), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED)
    return absl::ErrnoToStatus(errno, "cannot check the game");
  const absl::Cleanup unmap = [shared] { munmap(shared, sizeof(Findings)); };
  Findings& found = *new (shared) Findings;

  const pid_t child = fork();
  if (child < 0) return absl::ErrnoToStatus(errno, "cannot check the game");
  if (child == 0) RunChild(make, options, found);
  const std::string ending = AwaitChild(child, found.trail, options.patience);

  if (found.code == absl::StatusCode::kOk)
    return CheckCounts{found.games, found.trail.moves_played};
  if (found.code && found.code != absl::StatusCode::kAborted)
    return absl::Status(*found.code, found.message.text());
  return absl::AbortedError(WithMoves(
      found.code
          ? std::string(found.message.text())
          : absl::StrCat("the game ", ending, " ", found.trail.doing.text()),
      found.trail.moves.text()));
}

}  // namespace spar
