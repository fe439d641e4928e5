#ifndef SPAR_CLI_PLAY_OPPONENT_H_
#define SPAR_CLI_PLAY_OPPONENT_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/analysis/ranking.h"

namespace spar {

// The network's side of a game against a person. It is told all the moves each
// time, so the person may take any back.
class HouseOpponent {
 public:
  struct Count {
    float score = 0;  // The first player's lead.
    std::vector<Move> dead;
  };

  static absl::StatusOr<std::unique_ptr<HouseOpponent>> Create(
      const Analyst& analyst, int threads, uint64_t seed);

  virtual ~HouseOpponent() = default;

  // `state` is where `moves` lead. Nothing if it resigns.
  virtual absl::StatusOr<std::optional<Move>> Reply(
      const State& state, std::span<const Move> moves) = 0;

  // For a game that has stopped: see State::stopped.
  virtual absl::StatusOr<Count> Settle(std::span<const Move> moves) = 0;
};

}  // namespace spar

#endif  // SPAR_CLI_PLAY_OPPONENT_H_
