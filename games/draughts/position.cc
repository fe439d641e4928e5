#include "games/draughts/position.h"

#include <algorithm>

#include "base/random.h"
#include "base/status.h"
#include "games/draughts/endgames/endgames.h"
#include "games/draughts/features.h"
#include "games/draughts/fen.h"
#include "games/draughts/moves.h"
#include "games/draughts/notation.h"
#include "games/draughts/shots.h"
#include "games/excerpt.h"

namespace spar::draughts {

Position::Position(const Rules& rules, const Board& board)
    : rules_(&rules),
      board_(board),
      clock_(rules, board),
      must_capture_(CanCapture(rules, board)),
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

// An entry's plies are weighed against the shortest count. Where that is the
// only one, a win that takes too long is a draw. With several it may still be a
// win, as the shortest could restart or cease to apply.
std::optional<Ending> Position::ExactEnding() const {
  const std::optional<Entry> entry = Endgames::Of(*rules_).Probe(board_);
  if (!entry || turn() == Turn::kOver) return std::nullopt;
  if (entry->drawn()) return kDraw;
  if (entry->plies() > clock_.plies_left()) {
    if (rules_->draws == DrawCode::kEnglish) return kDraw;
    return std::nullopt;
  }
  if (entry->plies() > plies_free_of_repetition_) return std::nullopt;
  return entry->won() ? kWin : kLoss;
}

std::optional<Outcome> Position::ExactResult() const {
  const std::optional<Ending> ending = ExactEnding();
  return ending ? std::optional(OutcomeOf(*ending)) : std::nullopt;
}

std::span<Move> Position::PerfectMoves(std::span<Move> moves) const {
  const std::optional<Ending> ending = ExactEnding();
  if (!ending) return {};
  const Endgames& endgames = Endgames::Of(*rules_);
  const std::optional<Entry> entry = endgames.Probe(board_);
  const auto is_perfect = [&](Move move) {
    if (ending == kDraw) {
      Position after = *this;
      after.Play(move);
      return after.turn() == Turn::kOver ? after.can_move_
                                         : after.ExactEnding() == kDraw;
    }
    const std::optional<Entry> reply =
        endgames.Probe(After(*rules_, board_, move));
    return reply && EntryOfMove(*rules_, board_, move, *reply) == entry;
  };
  moves = LegalMoves(moves);
  return {moves.begin(), std::ranges::partition(moves, is_perfect).begin()};
}

uint64_t Position::Hash() const {
  return Scramble(Scramble(board_.own()) + board_.enemy()) +
         Scramble(Scramble((2 * board_.kings) + board_.to_move) +
                  clock_.Hash());
}

std::span<Move> Position::Shots(Trade least, std::span<Move> moves) const {
  return ListShots(*rules_, board_, least, moves);
}

void Position::Play(Move move) {
  const Board after = After(*rules_, board_, move);
  clock_.Tick(board_, move, after);
  board_ = after;
  must_capture_ = CanCapture(*rules_, board_);
  can_move_ = must_capture_ || CanMove(*rules_, board_);
  NoteRepetition();
}

// A win's plies fall with every move, so it can meet only positions of fewer.
void Position::NoteRepetition() {
  if (clock_.king_plies() == 0)
    plies_free_of_repetition_ = DrawClock::kMaxKingPlies;
  if (clock_.repetitions() == 0) return;
  const std::optional<Entry> entry = Endgames::Of(*rules_).Probe(board_);
  if (entry && entry->drawn()) return;
  plies_free_of_repetition_ =
      entry ? std::min(plies_free_of_repetition_, entry->plies()) : 0;
}

void Position::PlayOn() {
  if (clock_.drawn()) *this = Position(*rules_, board_);
}

Outcome Position::Result() const {
  if (can_move_) return OutcomeOf(kDraw);
  return OutcomeOf(rules_->losing ? kWin : kLoss);
}

Outcome Position::OutcomeOf(Ending for_mover) const {
  Outcome outcome;
  outcome.chances[viewer() == Turn::kFirst ? for_mover : kLoss - for_mover] = 1;
  return outcome;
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
