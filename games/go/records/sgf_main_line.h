#ifndef SPAR_GAMES_GO_RECORDS_SGF_MAIN_LINE_H_
#define SPAR_GAMES_GO_RECORDS_SGF_MAIN_LINE_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "games/formats/sgf_tree.h"
#include "games/go/rules.h"

// The stones and moves of an SGF game, before any rule is applied to them.

namespace spar::go {

inline constexpr int kMaxRecordMoves = 10'000;

// What a list of points says of one point.
enum class PointMark : uint8_t { kNone, kEmpty, kBlack, kWhite };

struct SgfMove {
  Colour colour;
  Move point;  // Or the pass.
  int number;  // From 1.
  int line;
};

// A set-up, and the moves up to the next.
struct SgfStretch {
  int line = 0;
  std::vector<PointMark> edits;  // For each point.
  std::optional<Colour> turn;
  std::vector<SgfMove> moves;
};

struct SgfMainLine {
  std::vector<SgfStretch> stretches;  // At least one.
  // For each point, whose TB or TW names it after the last move.
  std::vector<PointMark> territory;
};

// Only the size of `rules` matters.
absl::StatusOr<SgfMainLine> ReadMainLine(std::string_view file,
                                         const SgfGame& game,
                                         const Rules& rules);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_RECORDS_SGF_MAIN_LINE_H_
