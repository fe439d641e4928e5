#include "engine/hub/position.h"

#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/status_macros.h"
#include "engine/hub/notation.h"

namespace spar {

absl::StatusOr<HubPosition> HubPosition::Parse(const draughts::Rules& rules,
                                               const HubMessage& message) {
  draughts::Board board = rules.start();
  if (const auto text = message.Find("pos")) {
    SPAR_ASSIGN_OR_RETURN(board, ParseHubBoard(rules, *text));
  } else if (!message.Has("start") && !message.Has("moves")) {
    return absl::InvalidArgumentError("pos needs pos=POSITION");
  }

  HubPosition result(rules, board);
  int number = 0;
  for (const std::string_view text :
       absl::StrSplit(message.Find("moves").value_or(""),
                      absl::ByAnyChar(" \t"), absl::SkipEmpty())) {
    ++number;
    const absl::StatusOr<Move> move =
        ParseHubMove(rules, result.position_.board(), text);
    if (!move.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat("move ", number, ": ", move.status().message()));
    }
    result.Play(*move);
    result.position_.PlayOn();
    if (result.position_.clock().king_plies() == 0) result.repeatable_.clear();
  }
  return result;
}

void HubPosition::Play(Move move) {
  repeatable_.push_back(position_.board());
  position_.Play(move);
  if (position_.clock().king_plies() == 0) repeatable_.clear();
}

bool HubPosition::operator==(const HubPosition& other) const {
  return position_.board() == other.position_.board() &&
         repeatable_ == other.repeatable_ &&
         position_.clock().ending_share() ==
             other.position_.clock().ending_share();
}

}  // namespace spar
