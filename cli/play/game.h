#ifndef SPAR_CLI_PLAY_GAME_H_
#define SPAR_CLI_PLAY_GAME_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "engine/analysis/analysis.h"

namespace spar::cli {

// The network's side of a game against a person. It is told all the moves each
// time, so the person may take any back.
class HouseOpponent {
 public:
  struct Count {
    float score = 0;  // The first player's lead.
    std::vector<Move> dead;
  };

  static absl::StatusOr<std::unique_ptr<HouseOpponent>> Create(
      const engine::Analyst& analyst, int threads, uint64_t seed);

  virtual ~HouseOpponent() = default;

  // `state` is where `moves` lead. Nothing if it resigns.
  virtual absl::StatusOr<std::optional<Move>> Reply(
      const State& state, std::span<const Move> moves) = 0;

  // For a game that has stopped: see State::stopped.
  virtual absl::StatusOr<Count> Settle(std::span<const Move> moves) = 0;
};

// One game between a person and a network, told to `out` as it goes.
class HouseGame {
 public:
  // The dice follow from `seed` and the move's number, so taking a move back
  // brings no new throw. `start` is as in Transcript, and must be valid.
  HouseGame(std::shared_ptr<const Game> game, const std::string& start,
            HouseOpponent& opponent, Turn person, uint64_t seed,
            std::ostream& out);

  const State& state() const { return *state_; }
  bool over() const;
  std::optional<Move> last_move() const;

  // Throws the dice and plays for the network, until the person has a move to
  // make or the game is over.
  absl::Status Advance();

  // The person's legal move.
  void Play(Move move);
  void Resign() { transcript_.conceded_by = person_; }
  // Goes back to before the person's last move. False if there was none.
  bool Undo();

  // A sentence or two, once the game is over.
  std::string DescribeResult() const;
  // In the game's usual format.
  std::string FormatRecord() const;

 private:
  absl::Status PlayForNetwork();
  Move ThrowDice() const;
  void Add(Move move);
  float ForPerson(float first_players) const;

  std::shared_ptr<const Game> game_;
  HouseOpponent& opponent_;
  Turn person_;
  uint64_t seed_;
  std::ostream& out_;

  std::unique_ptr<State> start_;
  std::unique_ptr<State> state_;
  Transcript transcript_;
  std::vector<size_t> choices_;  // The moves that the person made, by index.
  std::vector<Move> dead_;
};

}  // namespace spar::cli

#endif  // SPAR_CLI_PLAY_GAME_H_
