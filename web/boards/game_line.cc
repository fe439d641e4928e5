#include "web/boards/game_line.h"

#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status.h"

namespace spar::web {

absl::StatusOr<GameLine> GameLine::Begin(Beginning beginning) {
  GameLine line;
  SPAR_ASSIGN_OR_RETURN(line.start_,
                        beginning.game->ParsePosition(beginning.position));
  line.end_ = line.start_->Clone();
  line.game_ = std::move(beginning.game);
  line.transcript_.start = std::move(beginning.position);
  return line;
}

absl::Status GameLine::Add(Move move) {
  if (end_->turn() == Turn::kOver || !end_->IsLegal(move))
    return BadInput("move ", transcript_.moves.size() + 1, " is illegal");
  end_->Play(move);
  if (end_->turn() != Turn::kOver) {
    if (const std::optional<Outcome> round = end_->RoundResult())
      points_in_match_[transcript_.moves.size()] = round->score;
  }
  transcript_.moves.push_back(move);
  return absl::OkStatus();
}

std::optional<float> GameLine::PointsInMatch(size_t index) const {
  const auto found = points_in_match_.find(index);
  if (found == points_in_match_.end()) return std::nullopt;
  return found->second;
}

Json GameLine::Describe(const State& state, Move move) const {
  return {{"side", SideOf(state.turn())},
          {"name", state.FormatMove(move)},
          {"dice", state.view().DiceAt(state)},
          {"steps", JsonOf(state.view().StepsOf(state, move))}};
}

Json GameLine::Result() const {
  const auto won = [this](int side, std::string_view how) -> Json {
    return {
        {"winner", side},
        {"text", absl::StrCat(end_->view().Sides(*end_)[side], " wins", how)}};
  };
  if (transcript_.conceded_by != Turn::kOver)
    return won(1 - SideOf(transcript_.conceded_by), " by resignation");
  const std::optional<float> judged = transcript_.judged_score;
  if (!judged && end_->turn() != Turn::kOver) return nullptr;

  const float value = judged ? *judged : game_->Value(end_->Result());
  if (value == 0) return {{"winner", nullptr}, {"text", "A draw"}};
  const float lead = judged ? *judged : end_->Result().score;
  return won(value > 0 ? 0 : 1, end_->view().Margin(*end_, std::abs(lead)));
}

}  // namespace spar::web
