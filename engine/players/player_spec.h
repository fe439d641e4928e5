#ifndef SPAR_ENGINE_PLAYERS_PLAYER_SPEC_H_
#define SPAR_ENGINE_PLAYERS_PLAYER_SPEC_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "search/limits.h"

namespace spar::engine {

// A player as users name it: "MODEL[,visits=N][,seconds=S][,ply=N]",
// "random", "alphabeta[,depth=N]", "gnubg[,ply=N]", "gtp:COMMAND" or
// "hub:COMMAND".
struct PlayerSpec {
  static constexpr int kMaxVisits = 1'000'000;  // Bounds a tree's memory.

  enum class Kind : uint8_t {
    kNetwork,
    kRandom,
    kGtp,
    kHub,
    kAlphaBeta,
    kGnubg
  };

  Kind kind = Kind::kNetwork;
  std::string source = {};  // The model or the command.
  search::SearchLimits limits = {};
  bool limits_given = false;  // Rather than all left at their defaults.
  int depth = 0;              // In plies, for alphabeta and gnubg.
};

// Commas that begin no option are part of the model's name.
absl::StatusOr<PlayerSpec> ParsePlayerSpec(std::string_view text);

// A time or a ply given alone lifts the default limit on visits. Says which is
// out of range.
absl::StatusOr<search::SearchLimits> MakeSearchLimits(
    std::optional<int> visits, std::optional<double> seconds,
    std::optional<int> ply = std::nullopt);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_PLAYERS_PLAYER_SPEC_H_
