#ifndef SPAR_EVALUATOR_MATCH_MATCH_H_
#define SPAR_EVALUATOR_MATCH_MATCH_H_

#include <array>
#include <compare>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "base/core_budget.h"
#include "base/random.h"
#include "engine/players/match_clock.h"
#include "engine/players/player.h"
#include "games/game.h"

namespace spar::evaluator {

struct GameReport {
  Transcript transcript;
  int half_points = 0;  // The player's: 0, 1 or 2 for a loss, draw or win.
  std::string forfeit_cause;  // Empty unless the transcript says forfeited.

  // In a game that is played for points: the player's lead over all its rounds,
  // and how much of that the dice gave.
  double points = 0;
  double luck = 0;
  int rounds = 0;

  engine::ForfeitReason forfeit_reason =
      engine::ForfeitReason::kCrash;  // Of a forfeit.
  // Of the position after the opening, and the moves from there. No two early
  // resignations have the same.
  uint64_t fingerprint = 0;
};

// One pair of games of a match.
struct PairId {
  int player = 0;  // Their indices among its players.
  int opponent = 1;
  int64_t number = 0;  // Among the pairs that these two play.

  auto operator<=>(const PairId&) const = default;
};

// One of several processes that divide some work, taking its items in turn.
struct Share {
  int index = 0;
  int count = 1;

  bool Has(int64_t item) const { return item % count == index; }
};

// One game of a match.
struct Pairing {
  PairId pair;
  int side = 0;  // The player's side: 0 for the first, 1 for the second.
};

// Its number among the games between its two players, from 1.
inline int64_t GameNumber(const Pairing& pairing) {
  return (2 * pairing.pair.number) + pairing.side + 1;
}

// Two games from one opening and with the same dice. The player is the first
// side in games[0], and the opponent is in games[1].
struct PairReport {
  int64_t number = 0;
  std::array<GameReport, 2> games;
  int player = 0;  // As in PairId.
  int opponent = 1;

  PairId id() const { return {player, opponent, number}; }

  // The player's, from 0 to 4: an index into PairCounts.
  int half_points() const {
    return games[0].half_points + games[1].half_points;
  }
  double points() const { return games[0].points + games[1].points; }
  double luck() const { return games[0].luck + games[1].luck; }
  int rounds() const { return games[0].rounds + games[1].rounds; }

  // The player's, less luck. A win is 1 where the game is not played for
  // points.
  double PointsPerGame(const Game& game) const {
    return game.for_points() ? (points() - luck()) / rounds()
                             : (half_points() - 2) / 2.0;
  }

  // The same for two pairs if one repeats the other. It is 0 with a forfeit, as
  // those look alike, and leaving them out would favour whoever forfeits.
  uint64_t fingerprint() const {
    if (games[0].transcript.forfeited || games[1].transcript.forfeited)
      return 0;
    return DeriveSeed(games[0].fingerprint, games[1].fingerprint);
  }
};

// How both games of a pair begin.
struct Opening {
  std::string start = {};        // As in Transcript.
  std::vector<Move> moves = {};  // Legal, and they leave the game going.
};

struct MatchOptions {
  // With a pair's number, this fixes its opening, its dice and all the random
  // choices of our own players, whichever thread or machine plays it.
  uint64_t seed = 0;
  int threads = 1;
  // On each thread. A game with a clock, or with a player that needs a core
  // of its own, has its thread to itself.
  int parallel_games = 32;
  // Whether to measure luck, which takes the network of one of the players and
  // costs as much as scoring the plays of every roll.
  bool measure_luck = true;
  // Counts the stopped games of a player that needs a judge, if the other
  // player cannot. Without any judge they are played to the end.
  const engine::Adjudicator* adjudicator = nullptr;
  // If set, each short piece of work is done under a lease from this budget.
  CoreBudget* budget = nullptr;
  CoreBudget::Priority priority = CoreBudget::Priority::kUrgent;
  // Whether a player that can judge its own games comes before `adjudicator`.
  bool players_judge = true;
  // The pairs take these in turn. With none, the game makes up its own.
  std::span<const Opening> openings = {};
  std::optional<engine::MatchClock> clock = std::nullopt;
};

// Both are called from the match's threads, one call at a time, with no lease
// held. They may block, and may request a stop.
struct MatchCallbacks {
  // After the first nullopt it is not called again, and the match ends with the
  // games in progress.
  std::function<std::optional<PairId>()> next_pair;
  // Pairs end in any order.
  std::function<void(const PairReport&)> on_pair;
};

// Plays until the pairs run out, an error occurs, or a stop is requested. A
// stop is no error: it drops the unfinished pairs and reports no more. A
// player's games on one thread share its batches and its process, whoever the
// opponents are.
absl::Status PlayMatch(const Game& game,
                       std::span<const engine::Player* const> players,
                       const MatchOptions& options,
                       const MatchCallbacks& callbacks,
                       const std::stop_token& stop);

}  // namespace spar::evaluator

#endif  // SPAR_EVALUATOR_MATCH_MATCH_H_
