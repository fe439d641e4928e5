#ifndef SPAR_EVALUATOR_MATCH_TABLE_H_
#define SPAR_EVALUATOR_MATCH_TABLE_H_

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "base/random.h"
#include "engine/player.h"
#include "evaluator/match.h"
#include "games/game.h"
#include "search/expectimax.h"

namespace spar {

// One game of a match.
struct Fixture {
  int64_t pair = 0;
  int leg = 0;  // The player's side: 0 for the first, 1 for the second.
};

// One of a match's two players, on one thread.
struct Contestant {
  std::string name;
  std::unique_ptr<Team> team;
};

// Referees one game after another between the player and the opponent.
class MatchTable {
 public:
  // All must outlive the table. Without the first judge no luck is measured,
  // and without the second a stopped game is played to its end.
  MatchTable(const Game& game, const std::array<Contestant, 2>& contestants,
             Expectimax* luck_judge = nullptr,
             const Adjudicator* adjudicator = nullptr);

  // Sets up the board, and plays the pair's opening.
  absl::Status Start(const Fixture& fixture, uint64_t match_seed);

  // Plays on until the game ends or a seat waits for Team::Evaluate.
  absl::Status Advance();

  bool finished() const;
  const Fixture& fixture() const { return fixture_; }
  // Of a finished game.
  const GameReport& report() const { return report_; }

 private:
  // Turns a side into an index of contestants.
  int ContestantOf(Turn side) const;
  // +1 or -1: turns the first side's points into the player's.
  int sign() const { return fixture_.leg == 0 ? 1 : -1; }
  absl::Status ThrowDice();
  Move DrawChance();
  void EndRound(const Outcome& result);
  void Play(Move move);
  void Apply(const Decision& decision);
  int HalfPoints() const;

  const Game& game_;
  const std::array<Contestant, 2>& contestants_;
  Expectimax* luck_judge_;
  const Adjudicator* adjudicator_;
  std::array<std::unique_ptr<Seat>, 2> seats_;
  std::vector<Move> room_for_moves_;

  Fixture fixture_;
  std::unique_ptr<State> state_;
  uint64_t dice_seed_ = 0;
  Random dice_{0};
  GameReport report_;
};

}  // namespace spar

#endif  // SPAR_EVALUATOR_MATCH_TABLE_H_
