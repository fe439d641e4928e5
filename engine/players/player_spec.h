#ifndef SPAR_ENGINE_PLAYERS_PLAYER_SPEC_H_
#define SPAR_ENGINE_PLAYERS_PLAYER_SPEC_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "engine/players/player.h"
#include "search/limits.h"
#include "search/puct.h"

namespace spar::engine {

inline constexpr const char* kDefaultHubLevel = "move-time=0.1";

struct PlayerKind;

// A player as users name it: "MODEL[,OPTION=VALUE]...", or one of the kinds
// that the games' modules have. Any may have a ",name=NAME".
struct PlayerSpec {
  static constexpr int kMaxVisits = 1'000'000;  // That can be asked for.

  const PlayerKind* kind = nullptr;  // Null for a network.
  std::string source = {};           // The model or the command.
  search::SearchLimits limits = {};
  bool limits_given = false;  // Rather than all left at their defaults.
  int depth = 0;              // In plies, for a kind that takes one.
  search::PuctOptions puct = {};
  bool puct_given = false;
  std::string name = {};  // Its name=, or else all its text.
};

struct PlayerSetup {
  std::string name;
  const Game& game;
  const PlayerSpec& spec;
  // These two are for each reply of an outside engine.
  absl::Duration timeout = absl::InfiniteDuration();
  std::string level = {};
};

// A player that is none of our networks: "NAME", "NAME,OPTION=N" with a depth,
// or "NAME:COMMAND".
struct PlayerKind {
  std::string_view name;
  int id;  // Runs store it as part of who an anchor is, so it never changes.
  // Refuses a game that it cannot play.
  absl::StatusOr<std::unique_ptr<Player>> (*make)(const PlayerSetup&);
  bool takes_command = false;
  struct {
    std::string_view option = {};  // Empty if it takes no depth.
    int least = 0;
    int usual = 0;
    int most = 0;
  } depth = {};
};

// Commas that begin no option are part of the model's name.
absl::StatusOr<PlayerSpec> ParsePlayerSpec(std::string_view text);

// For a spec whose model was not found: refuses it if it is one of `is_model`
// with a mistake in the options.
absl::Status CheckNoUnknownOption(
    const PlayerSpec& spec, absl::FunctionRef<bool(std::string_view)> is_model);

// A time or a ply given alone lifts the default limit on visits. Says which is
// out of range.
absl::StatusOr<search::SearchLimits> MakeSearchLimits(
    std::optional<int> visits, std::optional<double> seconds,
    std::optional<int> ply = std::nullopt);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_PLAYERS_PLAYER_SPEC_H_
