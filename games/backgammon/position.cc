#include "games/backgammon/position.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "games/backgammon/features.h"
#include "games/backgammon/ids.h"
#include "games/backgammon/notation.h"
#include "games/backgammon/plays.h"
#include "games/backgammon/ruled_out.h"
#include "games/excerpt.h"
#include "games/backgammon/bear_off.h"

namespace spar::backgammon {
namespace {

constexpr std::string_view kRollAgainName = "again";

}  // namespace

Outcome Worth(int points) {
  Outcome outcome = {.score = static_cast<float>(points)};
  outcome.chances[OutcomeOf(points)] = 1;
  return outcome;
}

Position::Position(const Rules& rules, const Score& score)
    : rules_(rules), score_(score) {}

Position::Position(const Rules& rules, const Board& board, Turn roller,
                   const Score& score)
    : rules_(rules),
      board_(board),
      roller_(roller),
      phase_(Phase::kRoll),
      score_(score) {
  if (board_.own[kOff] == kCheckers) PassTheDice();
  EndGameIfOver();
  if (just_won_ != 0) phase_ = Phase::kOver;
}

std::unique_ptr<State> Position::Clone() const {
  return std::make_unique<Position>(*this);
}

void Position::CopyFrom(const State& other) {
  *this = static_cast<const Position&>(other);
}

Turn Position::turn() const {
  if (phase_ == Phase::kOver) return Turn::kOver;
  return phase_ == Phase::kPlay ? roller_ : Turn::kChance;
}

std::span<Move> Position::LegalMoves(std::span<Move> moves) const {
  size_t count = 0;
  if (phase_ == Phase::kPlay) {
    count = ListPlays(board_, dice_, moves).size();
    if (may_roll_again_) moves[count++] = kRollAgain;
  } else if (phase_ != Phase::kOver) {
    for (int a = 1; a <= 6; ++a) {
      for (int b = 1; b <= 6; ++b) {
        if (phase_ == Phase::kOpeningRoll ? a != b : a >= b)
          moves[count++] = MakeRoll({a, b});
      }
    }
  }
  return moves.first(count);
}

bool Position::IsLegal(Move move) const {
  std::array<Move, kMaxPlays> room;
  return std::ranges::count(LegalMoves(room), move) > 0;
}

float Position::Chance(Move move) const {
  if (phase_ == Phase::kPlay) return 1;
  if (phase_ == Phase::kOpeningRoll) return 1.0F / 30;
  return DiceOf(move).first == DiceOf(move).second ? 1.0F / 36 : 2.0F / 36;
}

std::optional<Outcome> Position::ExactResult() const {
  if (phase_ != Phase::kRoll) return std::nullopt;
  const std::optional<Outcome> outcome = BearOffOutcome(rules_, board_);
  if (!outcome || roller_ == Turn::kFirst) return outcome;
  return Opposite(*outcome, kEncoding);
}

void Position::Play(Move move) {
  just_won_ = 0;
  if (phase_ != Phase::kPlay) {
    Roll(DiceOf(move));
    return;
  }
  phase_ = Phase::kRoll;
  if (move == kRollAgain) return;
  board_ = After(board_, move);
  ++plays_;
  PassTheDice();
  EndGameIfOver();
}

void Position::Roll(Dice dice) {
  const bool opening = phase_ == Phase::kOpeningRoll;
  if (opening) {
    board_ = {};
    plays_ = 0;
    roller_ = dice.first > dice.second ? Turn::kFirst : Turn::kSecond;
  }
  may_roll_again_ = opening && rules_.book;
  dice_ = HigherFirst(dice);
  phase_ = Phase::kPlay;
}

void Position::PassTheDice() {
  board_ = board_.Turned();
  roller_ = roller_ == Turn::kFirst ? Turn::kSecond : Turn::kFirst;
}

void Position::EndGameIfOver() {
  const bool borne_off = board_.enemy[kOff] == kCheckers;
  if (!borne_off && plays_ < kMaxPlaysInGame) return;
  if (!borne_off && Pips(board_.own) <= Pips(board_.enemy)) PassTheDice();
  const int points = borne_off ? rules_.PointsLostBy(board_.own) : 1;
  const int winner = roller_ == Turn::kFirst ? 1 : 0;
  score_[winner] += points;
  phase_ =
      score_[winner] < rules_.match_length ? Phase::kOpeningRoll : Phase::kOver;
  just_won_ = winner == 0 ? points : -points;
}

Outcome Position::Result() const {
  if (rules_.match_length == 0) return Worth(just_won_);
  Outcome result = Worth(just_won_ > 0 ? 1 : -1);
  result.score = static_cast<float>(score_[0] - score_[1]);
  return result;
}

std::optional<Outcome> Position::RoundResult() const {
  return just_won_ != 0 ? std::optional(Worth(just_won_)) : std::nullopt;
}

OutcomeSet Position::RuledOut() const {
  return under_way() ? RuledOutAt(rules_, board_) : OutcomeSet();
}

int Position::PointsConcededBy(Turn loser) const {
  const int sign = loser == Turn::kFirst ? -1 : 1;
  int points = 1;
  if (phase_ != Phase::kPlay) {
    const OutcomeSet ruled_out = RuledOut();
    for (const int more : {2, 3}) {
      if (!ruled_out[OutcomeOf(loser == roller_ ? -more : more)]) points = more;
    }
    return points;
  }
  std::array<Move, kMaxPlays> room;
  for (const Move play : LegalMoves(room)) {
    Position after = *this;
    after.Play(play);
    points =
        std::max(points, after.just_won_ != 0 ? sign * after.just_won_
                                              : after.PointsConcededBy(loser));
  }
  return points;
}

void Position::Encode(std::span<PointBits> /*points*/,
                      std::span<float> globals) const {
  EncodeFeatures(rules_, board_, globals);
}

std::string Position::FormatMove(Move move) const {
  if (phase_ != Phase::kPlay) return FormatDice(DiceOf(move));
  return move == kRollAgain ? std::string(kRollAgainName)
                            : FormatPlay(board_, move);
}

absl::StatusOr<Move> Position::ParseMove(std::string_view text) const {
  if (phase_ == Phase::kOver) {
    return BadInput(Excerpt(text), " comes after the end of the game");
  }
  if (phase_ == Phase::kPlay) {
    if (may_roll_again_ && text == kRollAgainName) return kRollAgain;
    return ParsePlay(board_, dice_, text);
  }
  SPAR_ASSIGN_OR_RETURN(const Dice dice, ParseDice(text));
  if (phase_ == Phase::kRoll) return MakeRoll(HigherFirst(dice));
  if (dice.first != dice.second) return MakeRoll(dice);
  return BadInput("the opening roll cannot be the doublet ", text);
}

std::optional<std::string> Position::FormatPosition() const {
  const std::string id = FormatPositionId(board_);
  return phase_ == Phase::kPlay ? absl::StrCat(id, ":", FormatDice(dice_)) : id;
}

}  // namespace spar::backgammon
