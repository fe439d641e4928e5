#include "evaluator/match_table.h"

#include <optional>
#include <span>

#include "base/status_macros.h"

namespace spar {
namespace {

// The streams of random numbers within a pair's seed. Each seat in each leg has
// one of its own, from kSeats on.
enum Stream : uint8_t { kOpening, kDice, kSeats };

}  // namespace

MatchTable::MatchTable(const Game& game,
                       const std::array<Contestant, 2>& contestants,
                       Expectimax* luck_judge, const Adjudicator* adjudicator)
    : game_(game),
      contestants_(contestants),
      luck_judge_(luck_judge),
      adjudicator_(adjudicator),
      seats_{contestants[0].team->NewSeat(), contestants[1].team->NewSeat()},
      room_for_moves_(game.max_legal_moves()) {}

absl::Status MatchTable::Start(const Fixture& fixture, uint64_t match_seed) {
  fixture_ = fixture;
  state_ = game_.Start();
  report_ = {};
  report_.transcript.first_player =
      contestants_[ContestantOf(Turn::kFirst)].name;
  report_.transcript.second_player =
      contestants_[ContestantOf(Turn::kSecond)].name;

  const uint64_t seed = DeriveSeed(match_seed, fixture.pair);
  dice_seed_ = DeriveSeed(seed, kDice);
  dice_ = Random(dice_seed_);
  for (int i = 0; i < 2; ++i) {
    SPAR_RETURN_IF_ERROR(
        seats_[i]->NewGame(DeriveSeed(seed, kSeats + (2 * fixture.leg) + i)));
  }
  Random random(DeriveSeed(seed, kOpening));
  for (const Move move : game_.RandomOpening(random)) Play(move);
  return absl::OkStatus();
}

absl::Status MatchTable::Advance() {
  while (!finished()) {
    const Turn turn = state_->turn();
    if (turn == Turn::kChance) {
      SPAR_RETURN_IF_ERROR(ThrowDice());
      continue;
    }
    SPAR_ASSIGN_OR_RETURN(const std::optional<Decision> decision,
                          seats_[ContestantOf(turn)]->Think(*state_));
    if (!decision) return absl::OkStatus();
    Apply(*decision);
    if (adjudicator_ != nullptr && state_->stopped()) {
      SPAR_ASSIGN_OR_RETURN(report_.transcript.judged_score,
                            adjudicator_->Count(*state_));
    }
  }
  report_.half_points = HalfPoints();
  return absl::OkStatus();
}

bool MatchTable::finished() const {
  return state_->turn() == Turn::kOver || report_.transcript.judged_score ||
         report_.transcript.conceded_by != Turn::kOver;
}

int MatchTable::ContestantOf(Turn side) const {
  return side == Turn::kFirst ? fixture_.leg : 1 - fixture_.leg;
}

absl::Status MatchTable::ThrowDice() {
  const Move thrown = DrawChance();
  if (luck_judge_ != nullptr) {
    SPAR_ASSIGN_OR_RETURN(const float luck, luck_judge_->Luck(*state_, thrown));
    report_.luck += sign() * luck;
  }
  Play(thrown);
  return absl::OkStatus();
}

Move MatchTable::DrawChance() {
  const std::span<const Move> moves = state_->LegalMoves(room_for_moves_);
  float left = dice_.Uniform();
  for (const Move move : moves) {
    left -= state_->Chance(move);
    if (left < 0) return move;
  }
  return moves.back();
}

void MatchTable::Play(Move move) {
  for (const auto& seat : seats_) seat->Observe(*state_, move);
  state_->Play(move);
  report_.transcript.moves.push_back(move);
  if (const std::optional<Outcome> result = state_->RoundResult())
    EndRound(*result);
}

// Each round has dice of its own, so the two legs share those of every round.
void MatchTable::EndRound(const Outcome& result) {
  report_.points += sign() * game_.Value(result);
  dice_ = Random(DeriveSeed(dice_seed_, ++report_.rounds));
}

void MatchTable::Apply(const Decision& decision) {
  if (decision.kind == Decision::Kind::kMove) {
    Play(decision.move);
    return;
  }
  report_.transcript.conceded_by = state_->turn();
  report_.transcript.forfeited = decision.kind == Decision::Kind::kForfeit;
  report_.forfeit_cause = decision.cause;
  // Whoever gives up a round loses all that it could have cost.
  const Outcome best = {.chances = {1}};
  EndRound(state_->turn() == Turn::kSecond ? best
                                           : Opposite(best, game_.encoding()));
}

int MatchTable::HalfPoints() const {
  Turn loser = report_.transcript.conceded_by;
  if (loser == Turn::kOver) {
    const std::optional<float> judged = report_.transcript.judged_score;
    const float value = judged ? *judged : game_.Value(state_->Result());
    if (value == 0) return 1;
    loser = value < 0 ? Turn::kFirst : Turn::kSecond;
  }
  return ContestantOf(loser) == 0 ? 0 : 2;
}

}  // namespace spar
