#ifndef SPAR_EVALUATOR_MATCH_GAME_RUNNER_H_
#define SPAR_EVALUATOR_MATCH_GAME_RUNNER_H_

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "base/random.h"
#include "engine/players/player.h"
#include "evaluator/match/match.h"
#include "games/game.h"
#include "search/expectimax.h"

namespace spar::evaluator {

// One of the two who play a game.
struct Participant {
  std::string name;
  std::unique_ptr<engine::Bot> bot;
};

struct Judges {
  search::Expectimax* luck = nullptr;  // Without it no luck is measured.
  // Without it a stopped game is played to its end.
  const engine::Adjudicator* count = nullptr;
};

// Referees one game.
class GameRunner {
 public:
  // The player is the first participant, and the opponent the second. The game,
  // the options and the judges must outlive the runner.
  GameRunner(const Game& game, const MatchOptions& options,
             const Pairing& pairing, std::array<Participant, 2> participants,
             const Judges& judges);

  // Sets up the board, and plays the pair's opening.
  absl::Status Start();

  // Plays on until the game ends or a bot waits for its group's batch.
  absl::Status Advance();

  bool finished() const;
  const Pairing& pairing() const { return pairing_; }

  // These two are for a finished game.
  const GameReport& report() const { return report_; }
  std::unique_ptr<engine::Bot> ReleaseBot(int index) {
    return std::move(participants_[index].bot);
  }

 private:
  int IndexOf(Turn turn) const;
  // +1 or -1: turns the first side's points into the player's.
  int sign() const { return pairing_.side == 0 ? 1 : -1; }
  uint64_t SeedOf(int stream) const;
  Opening ChooseOpening() const;
  absl::StatusOr<std::optional<engine::Decision>> Ask(int index);
  absl::Status PlayRoll();
  void EndRound(const Outcome& result);
  void AddToFingerprint(uint64_t bits) {
    report_.fingerprint = DeriveSeed(report_.fingerprint, bits);
  }
  void StartFingerprint();
  void Play(Move move);
  void Apply(const engine::Decision& decision);
  absl::Status Adjudicate();
  int HalfPoints() const;

  const Game& game_;
  const MatchOptions& options_;
  const Pairing pairing_;
  std::array<Participant, 2> participants_;
  const Judges judges_;
  std::vector<Move> room_for_moves_;

  std::unique_ptr<State> state_;
  std::optional<size_t> disputed_at_;  // After so many moves.
  Random dice_{0};
  std::array<absl::Duration, 2> time_left_;  // As participants_.
  std::optional<absl::Time> turn_began_;
  int64_t opening_moves_ = 0;
  GameReport report_;
};

}  // namespace spar::evaluator

#endif  // SPAR_EVALUATOR_MATCH_GAME_RUNNER_H_
