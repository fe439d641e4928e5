#include "games/game.h"

#include "base/status.h"
#include "games/board_view.h"
#include "games/formats/sgf_record.h"
#include "games/record.h"

namespace spar {
namespace {

// Room for one move of a sequence.
struct Ply {
  std::vector<Move> moves;
  std::unique_ptr<State> after;
};

uint64_t Count(const State& state, std::span<Ply> plies) {
  if (plies.empty()) return 1;
  Ply& ply = plies.front();
  const std::span<const Move> moves = state.LegalMoves(ply.moves);
  if (plies.size() == 1) return moves.size();
  uint64_t count = 0;
  for (const Move move : moves) {
    ply.after->CopyFrom(state);
    ply.after->Play(move);
    count += Count(*ply.after, plies.subspan(1));
  }
  return count;
}

}  // namespace

const BoardView& State::view() const {
  static const BoardView kView;
  return kView;
}

Move RollDice(const State& state, std::span<Move> room, Random& random) {
  const std::span<const Move> rolls = state.LegalMoves(room);
  float left = random.Uniform();
  for (const Move roll : rolls) {
    left -= state.Chance(roll);
    if (left < 0) return roll;
  }
  return rolls.back();  // Rounded, the chances may add up to less than 1.
}

absl::StatusOr<std::unique_ptr<State>> Game::StartWith(const Odds& odds) const {
  if (odds == Odds{}) return Start();
  return BadInput(name(), " is not played at odds");
}

uint64_t Game::CountSequences(const State& state, int depth) const {
  std::vector<Ply> plies(depth);
  for (Ply& ply : plies) {
    ply = {std::vector<Move>(max_legal_moves()), state.Clone()};
  }
  return Count(state, plies);
}

Outcome Game::Conceded(const State& /*state*/, Turn loser) const {
  const Outcome won = {.chances = {1}};
  return loser == Turn::kSecond ? won : Opposite(won, encoding());
}

std::string Game::FormatRecord(const Transcript& transcript) const {
  return FormatGenericSgf(*this, transcript);
}

const RecordFormat& Game::record_format() const {
  static const RecordFormat kFormat;
  return kFormat;
}

}  // namespace spar
