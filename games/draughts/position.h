#ifndef SPAR_GAMES_DRAUGHTS_POSITION_H_
#define SPAR_GAMES_DRAUGHTS_POSITION_H_

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "games/draughts/board.h"
#include "games/draughts/draw_clock.h"
#include "games/draughts/rules.h"
#include "games/game.h"

namespace spar::draughts {

// The outcomes, in the order of the encoding.
enum Ending : uint8_t { kWin, kDraw, kLoss };

// A game of draughts in progress. The first player has the colour that begins
// under the rules, whoever is to move on `board`. Having no move comes before
// any draw.
class Position final : public State {
 public:
  // `rules` is one of kAllRules.
  Position(const Rules& rules, const Board& board);

  const Rules& rules() const { return *rules_; }
  const Board& board() const { return board_; }
  const DrawClock& clock() const { return clock_; }

  std::unique_ptr<State> Clone() const override;
  void CopyFrom(const State& other) override;
  Turn turn() const override;
  Turn viewer() const override;
  std::span<Move> LegalMoves(std::span<Move> moves) const override;
  bool IsLegal(Move move) const override;
  std::optional<Outcome> ExactResult() const override;
  std::span<Move> PerfectMoves(std::span<Move> moves) const override;
  uint64_t Hash() const override;
  bool must_capture() const override { return must_capture_; }
  std::span<Move> Shots(Trade least, std::span<Move> moves) const override;
  bool repeated() const override { return clock_.repetitions() > 0; }
  void Play(Move move) override;
  void PlayOn() override;
  Outcome Result() const override;
  void Encode(std::span<PointBits> points,
              std::span<float> globals) const override;
  int PolicyIndex(Move move) const override;
  std::string FormatMove(Move move) const override;
  absl::StatusOr<Move> ParseMove(std::string_view text) const override;
  std::optional<std::string> FormatPosition() const override;
  // The pieces beside the squares' numbers, with White at the bottom.
  std::string Diagram() const override;
  const BoardView& view() const override;

 private:
  // For the side to move, in an unfinished game.
  std::optional<Ending> ExactEnding() const;
  Outcome OutcomeOf(Ending for_mover) const;
  void NoteRepetition();

  const Rules* rules_;
  Board board_;
  DrawClock clock_;
  bool must_capture_;
  bool can_move_;
  // A win of more plies, by the tables, might pass through a position that has
  // already occurred twice.
  int plies_free_of_repetition_ = DrawClock::kMaxKingPlies;
};

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_POSITION_H_
