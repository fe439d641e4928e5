#ifndef SPAR_ENGINE_FIBS_BOARD_H_
#define SPAR_ENGINE_FIBS_BOARD_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "games/backgammon/position.h"

namespace spar {

// The "board:" line of the FIBS server, as GNU Backgammon's external interface
// uses it. All is as the side on roll sees it.
struct FibsBoard {
  backgammon::Board board = {};
  backgammon::Dice dice = {};  // Zeros before the throw.
  int match_length = 0;        // 0 for money.
  int own_score = 0;
  int enemy_score = 0;
  int cube = 1;
  bool doubled = false;  // If so, the question is whether to take.

  bool operator==(const FibsBoard&) const = default;
};

std::string FormatFibsBoard(const FibsBoard& fibs);
absl::StatusOr<FibsBoard> ParseFibsBoard(std::string_view line);

}  // namespace spar

#endif  // SPAR_ENGINE_FIBS_BOARD_H_
