#include "games/draughts/position.h"

#include <algorithm>

#include "base/status.h"
#include "games/draughts/features.h"
#include "games/draughts/fen.h"
#include "games/draughts/moves.h"
#include "games/draughts/notation.h"
#include "games/excerpt.h"

namespace spar::draughts {

Position::Position(const Rules& rules, const Board& board)
    : rules_(&rules),
      board_(board),
      clock_(rules, board),
      can_move_(CanMove(rules, board)) {}

std::unique_ptr<State> Position::Clone() const {
  return std::make_unique<Position>(*this);
}

void Position::CopyFrom(const State& other) {
  *this = static_cast<const Position&>(other);
}

Turn Position::turn() const {
  return !can_move_ || clock_.drawn() ? Turn::kOver : viewer();
}

Turn Position::viewer() const {
  return board_.to_move == rules_->first ? Turn::kFirst : Turn::kSecond;
}

std::span<Move> Position::LegalMoves(std::span<Move> moves) const {
  if (clock_.drawn()) return {};
  return ListMoves(*rules_, board_, moves);
}

bool Position::IsLegal(Move move) const {
  MoveBuffer room;
  return std::ranges::count(LegalMoves(room), move) > 0;
}

void Position::Play(Move move) {
  const Board after = After(*rules_, board_, move);
  clock_.Tick(board_, move, after);
  board_ = after;
  can_move_ = CanMove(*rules_, board_);
}

void Position::PlayOn() {
  if (clock_.drawn()) clock_ = DrawClock(*rules_, board_);
}

Outcome Position::Result() const {
  const bool first_is_stuck = board_.to_move == rules_->first;
  const Ending decisive = first_is_stuck == rules_->losing ? kWin : kLoss;
  Outcome result;
  result.chances[can_move_ ? kDraw : decisive] = 1;
  return result;
}

void Position::Encode(std::span<PointBits> points,
                      std::span<float> globals) const {
  EncodeFeatures(*rules_, board_, clock_, points, globals);
}

int Position::PolicyIndex(Move move) const {
  return PolicyIndexOf(*rules_, board_, move);
}

std::string Position::FormatMove(Move move) const {
  return draughts::FormatMove(*rules_, board_, move);
}

absl::StatusOr<Move> Position::ParseMove(std::string_view text) const {
  if (turn() == Turn::kOver) {
    return BadInput(Excerpt(text), " comes after the end of the game");
  }
  return draughts::ParseMove(*rules_, board_, text);
}

std::optional<std::string> Position::FormatPosition() const {
  return FormatFen(*rules_, board_);
}

}  // namespace spar::draughts
