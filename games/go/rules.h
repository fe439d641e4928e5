#ifndef SPAR_GAMES_GO_RULES_H_
#define SPAR_GAMES_GO_RULES_H_

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "games/game.h"

namespace spar::go {

inline constexpr int kMinSize = 2;
inline constexpr int kMaxSize = 19;

enum class Colour : uint8_t { kBlack, kWhite };

constexpr Colour Opponent(Colour colour) {
  return colour == Colour::kBlack ? Colour::kWhite : Colour::kBlack;
}

// In a score or an ownership.
constexpr int8_t SignOf(Colour colour) {
  return colour == Colour::kBlack ? 1 : -1;
}

enum class Scoring : uint8_t { kArea, kTerritory };

// What a move may not bring back: any earlier arrangement of the stones, one
// with the same side to move, or just the one before the last move.
enum class Ko : uint8_t { kPositional, kSituational, kSimple };

// Where handicap stones go: on GTP's points, on those of Cheshire's book, or
// wherever Black plays them.
enum class Placement : uint8_t { kFixed, kBook, kFree };

// In the order of their enumerations.
inline constexpr auto kScoringNames =
    std::to_array<std::string_view>({"area", "territory"});
inline constexpr auto kKoNames =
    std::to_array<std::string_view>({"positional", "situational", "simple"});
inline constexpr auto kPlacementNames =
    std::to_array<std::string_view>({"fixed", "book", "free"});

inline constexpr float kMaxKomi = kMaxSize * kMaxSize;

// A Move is a point's number, counted by rows from the top left, or `pass()`.
struct Rules {
  int size = 9;
  float komi = 7;
  Scoring scoring = Scoring::kArea;
  Ko ko = Ko::kPositional;
  bool suicide = false;  // Of two or more stones.
  int handicap = 0;      // Or from 2 to MaxHandicap.
  Placement placement = Placement::kFixed;

  bool operator==(const Rules&) const = default;

  int points() const { return size * size; }
  Move pass() const { return points(); }
  // A game that gets this long is counted as it stands.
  int max_length() const { return 4 * points(); }
};

// 7 on odd sizes, where it allows draws, and 7.5 on even ones.
float DefaultKomi(int size);

// Reads a game's name, such as "go9" or "go11,komi=0.5,handicap=2".
absl::StatusOr<Rules> ParseRules(std::string_view name);
std::string FormatRules(const Rules& rules);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_RULES_H_
