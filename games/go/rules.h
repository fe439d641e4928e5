#ifndef SPAR_GAMES_GO_RULES_H_
#define SPAR_GAMES_GO_RULES_H_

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

// Area scoring, positional superko and no suicide, on a square board.
//
// A Move is a point's number, counted by rows from the top left, or `pass()`.
struct Rules {
  int size = 9;
  float komi = 7;

  int points() const { return size * size; }
  Move pass() const { return points(); }
  // A game that gets this long is counted as it stands.
  int max_length() const { return 4 * points(); }
};

// 7 on odd sizes, where it allows draws, and 7.5 on even ones.
float DefaultKomi(int size);

// Reads a game's name, such as "go9" or "go11,komi=0.5".
absl::StatusOr<Rules> ParseRules(std::string_view name);
std::string FormatRules(const Rules& rules);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_RULES_H_
