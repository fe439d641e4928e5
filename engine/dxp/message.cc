#include "engine/dxp/message.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "engine/hub/notation.h"
#include "games/draughts/rules.h"

namespace spar::engine {

using draughts::kInternational;

DxpTime DxpTime::For(absl::Duration move) {
  constexpr double kLongGame = 100;  // In moves.
  constexpr double kLargestField = 999;
  const double each = std::max(absl::ToDoubleMinutes(move), 1e-9);
  const double minutes =
      std::clamp(std::floor(kLongGame * each), 1.0, kLargestField);
  const double moves =
      std::clamp(std::ceil((minutes / each) - 1e-6), 1.0, kLargestField);
  return {static_cast<int>(minutes), static_cast<int>(moves)};
}

// A position is as in Hub, but with the Dutch Z for Black.
std::string DxpGameRequest(const draughts::Board& board, DxpTime time) {
  const std::string position = absl::StrReplaceAll(
      FormatHubBoard(kInternational, board), {{"b", "z"}, {"B", "Z"}});
  return absl::StrFormat(
      "R01%-32s%c%03d%03d%s", "Spar", position.front(), time.minutes,
      time.moves, board == kInternational.start() ? "A" : "B" + position);
}

// The first field is the seconds that the move took, which nobody needs.
std::string DxpMove(Move move) {
  std::string message = absl::StrFormat(
      "M0000%02d%02d%02d", kInternational.NumberOf(draughts::From(move)),
      kInternational.NumberOf(draughts::To(move)),
      draughts::Count(draughts::Captured(move)));
  draughts::ForEach(draughts::Captured(move), [&](draughts::Square square) {
    absl::StrAppendFormat(&message, "%02d", kInternational.NumberOf(square));
  });
  return message;
}

absl::StatusOr<Move> ParseDxpMove(const draughts::Board& board,
                                  std::string_view message) {
  constexpr size_t kHeading = 5;
  const std::string_view fields =
      message.substr(std::min(kHeading, message.size()));
  std::vector<int> numbers;  // Its two ends, a count, and the pieces taken.
  for (size_t i = 0; i + 1 < fields.size(); i += 2)
    numbers.push_back((10 * (fields[i] - '0')) + fields[i + 1] - '0');
  if (!message.starts_with('M') || numbers.size() < 3 ||
      !std::ranges::all_of(fields, absl::ascii_isdigit) ||
      std::ssize(fields) != 6 + (2 * numbers[2]))
    return BadInput("'", message, "' is no MOVE message");
  numbers.erase(numbers.begin() + 2);
  return ParseHubMove(kInternational, board,
                      absl::StrJoin(numbers, numbers.size() > 2 ? "x" : "-"));
}

std::string DxpGameEnd(DxpEnding ending, bool last_game) {
  return {'E', static_cast<char>(ending), last_game ? '1' : '0'};
}

}  // namespace spar::engine
