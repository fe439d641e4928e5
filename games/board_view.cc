#include "games/board_view.h"

#include "absl/strings/str_format.h"
#include "base/status.h"

namespace spar {

nlohmann::json BoardView::Draw(const State& state) const {
  return {{"kind", "text"}, {"text", state.Diagram()}};
}

absl::StatusOr<PartialMove> BoardView::Enter(
    const State& state, std::span<const BoardStep> steps) const {
  if (!steps.empty()) return NoSuchSteps();
  return PartialMove{.board = Draw(state)};
}

absl::Status BoardView::NoSuchSteps() {
  return BadInput("no legal move begins with those steps");
}

std::string Painted(std::string_view text, Paint ink, Paint ground) {
  return absl::StrFormat("\x1b[38;5;%d;48;5;%dm%s\x1b[0m",
                         static_cast<int>(ink), static_cast<int>(ground), text);
}

std::string Counted(double count, std::string_view one, std::string_view many) {
  return absl::StrFormat("%.15g %s", count, count == 1 ? one : many);
}

}  // namespace spar
