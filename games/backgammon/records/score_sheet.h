#ifndef SPAR_GAMES_BACKGAMMON_RECORDS_SCORE_SHEET_H_
#define SPAR_GAMES_BACKGAMMON_RECORDS_SCORE_SHEET_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "games/backgammon/position.h"
#include "games/backgammon/rules.h"
#include "games/record.h"

namespace spar::backgammon {

// One thing that a player is said to have done.
struct Entry {
  enum class Kind : uint8_t { kPlay, kDouble, kTake, kDrop, kWin };

  Kind kind = Kind::kPlay;
  int side = 0;  // 0 for the first player, and 1 for the second.
  int line = 0;
  int number = 0;         // Of its move, for errors.
  std::string dice = {};  // For kPlay.
  std::string play = {};  // For kPlay, as ParsePlay reads it.
  int points = 0;         // For kWin.
};

// A game as a file tells it, in any format, with nothing checked yet.
struct ScoreSheet {
  int number = 0;
  int line = 0;
  Rules rules;
  std::array<std::string, 2> players;
  Standing standing;            // Before the game.
  std::optional<Board> set_up;  // As the first player sees it.
  std::vector<Entry> entries;
  std::vector<Tag> tags;
};

// Replays the sheet, and refuses the first entry that breaks the rules. Any
// double by the side on roll stands, as do beavers and raccoons.
absl::StatusOr<Record> CheckSheet(std::string_view file,
                                  const ScoreSheet& sheet,
                                  const RecordOptions& options);

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_RECORDS_SCORE_SHEET_H_
