#include "games/backgammon/position.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "games/backgammon/bear_off.h"
#include "games/backgammon/features.h"
#include "games/backgammon/ids.h"
#include "games/backgammon/match_equity.h"
#include "games/backgammon/notation.h"
#include "games/backgammon/plays.h"
#include "games/backgammon/ruled_out.h"
#include "games/excerpt.h"

namespace spar::backgammon {
namespace {

struct NamedMove {
  Move move;
  std::string_view name;
};

// A move is written by its first name here.
constexpr auto kNamedMoves = std::to_array<NamedMove>({{kRollAgain, "again"},
                                                       {kNoDouble, "roll"},
                                                       {kNoDouble, "no double"},
                                                       {kDouble, "double"},
                                                       {kDouble, "redouble"},
                                                       {kTake, "take"},
                                                       {kDrop, "drop"},
                                                       {kDrop, "pass"},
                                                       {kBeaver, "beaver"}});

}  // namespace

Outcome Worth(int points) {
  Outcome outcome = {.score = static_cast<float>(points)};
  outcome.chances[OutcomeOf(std::clamp(points, -3, 3))] = 1;
  return outcome;
}

Position::Position(const Rules& rules, const Standing& standing)
    : rules_(rules), standing_(standing) {}

Position::Position(const Rules& rules, const Board& board, Turn roller,
                   const Standing& standing)
    : rules_(rules), board_(board), roller_(roller), standing_(standing) {
  if (board_.own[kOff] == kCheckers) PassTheDice();
  BeginTurn();
  if (points_won_ != 0) phase_ = Phase::kOver;
}

std::unique_ptr<State> Position::Clone() const {
  return std::make_unique<Position>(*this);
}

void Position::CopyFrom(const State& other) {
  *this = static_cast<const Position&>(other);
}

Turn Position::turn() const {
  if (phase_ == Phase::kOver) return Turn::kOver;
  const bool rolling = phase_ == Phase::kOpeningRoll || phase_ == Phase::kRoll;
  return rolling ? Turn::kChance : viewer();
}

std::span<Move> Position::LegalMoves(std::span<Move> moves) const {
  size_t count = 0;
  if (phase_ == Phase::kPlay) {
    count = ListPlays(board_, dice_, moves).size();
    if (may_roll_again_) moves[count++] = kRollAgain;
  } else if (cube_decision()) {
    moves[count++] = doubled() ? kTake : kNoDouble;
    moves[count++] = doubled() ? kDrop : kDouble;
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
  if (phase_ == Phase::kOpeningRoll) return 1.0F / 30;
  if (phase_ != Phase::kRoll) return 1;
  return DiceOf(move).first == DiceOf(move).second ? 1.0F / 36 : 2.0F / 36;
}

std::optional<Outcome> Position::ExactResult() const {
  if (!under_way() || phase_ == Phase::kPlay || doubled()) return std::nullopt;
  const std::optional<Outcome> outcome = BearOffOutcome(rules_, board_);
  if (!outcome || roller_ == Turn::kFirst) return outcome;
  return Opposite(*outcome, kEncoding);
}

bool Position::Hits(Move play) const {
  return std::ranges::any_of(StepsOf(play), [&](Step step) {
    return step.to() != kOff && board_.enemy[Across(step.to())] > 0;
  });
}

std::optional<int> Position::stake() const {
  return rules_.cube ? std::optional(standing_.cube.value) : std::nullopt;
}

std::optional<CubeDecision> Position::cube_decision() const {
  if (phase_ != Phase::kDouble && !doubled()) return std::nullopt;
  return CubeDecision{roller_, kNoDouble, kDouble, kTake, kDrop};
}

Stakes Position::stakes() const {
  Stakes stakes = {.doubling = rules_.cube && !standing_.crawford,
                   .jacoby = rules_.jacoby};
  if (const int length = rules_.match_length; length > 0)
    stakes.away = {length - score()[0], length - score()[1]};
  return stakes;
}

int Position::PointsFor(int kind) const {
  return standing_.cube.value *
         (stakes().GammonsCount(standing_.cube) ? kind : 1);
}

void Position::Play(Move move) {
  kind_won_ = points_won_ = 0;
  dropped_ = false;
  if (IsCubeAction(move)) {
    UseCube(move);
  } else if (phase_ != Phase::kPlay) {
    Roll(DiceOf(move));
  } else if (move == kRollAgain) {
    phase_ = Phase::kRoll;
  } else {
    board_ = After(board_, move);
    ++plays_;
    PassTheDice();
    BeginTurn();
  }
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

void Position::UseCube(Move action) {
  phase_ = action == kDouble ? Phase::kAnswer : Phase::kRoll;
  if (action == kTake || action == kBeaver)
    standing_.cube = standing_.cube.TakenFrom(roller_);
  if (action != kDrop) return;
  dropped_ = true;
  PassTheDice();
  EndGame(1);
}

void Position::PassTheDice() {
  board_ = board_.Turned();
  roller_ = Other(roller_);
}

void Position::BeginTurn() {
  if (board_.enemy[kOff] == kCheckers) {
    EndGame(rules_.PointsLostBy(board_.own));
  } else if (plays_ >= kMaxPlaysInGame) {
    if (Pips(board_.own) <= Pips(board_.enemy)) PassTheDice();
    EndGame(1);
  } else {
    phase_ = rules_.cube && stakes().MayDouble(roller_, standing_.cube)
                 ? Phase::kDouble
                 : Phase::kRoll;
  }
}

void Position::EndGame(int kind) {
  const int winner = roller_ == Turn::kFirst ? 1 : 0;
  const int points = PointsFor(kind);
  kind_won_ = winner == 0 ? kind : -kind;
  points_won_ = winner == 0 ? points : -points;
  const int match_point = rules_.match_length - 1;
  const bool was_match_point = std::ranges::max(score()) == match_point;
  standing_.score[winner] += points;
  phase_ = score()[winner] <= match_point ? Phase::kOpeningRoll : Phase::kOver;
  if (phase_ == Phase::kOver) return;
  standing_.cube = {};
  standing_.crawford =
      rules_.cube && !was_match_point && score()[winner] == match_point;
}

Outcome Position::Result() const {
  if (rules_.match_length == 0) return RoundResult().value_or(Outcome());
  Outcome result = Worth(points_won_ > 0 ? 1 : -1);
  result.score = static_cast<float>(score()[0] - score()[1]);
  return result;
}

std::optional<Outcome> Position::RoundResult() const {
  if (points_won_ == 0) return std::nullopt;
  Outcome result = Worth(kind_won_);
  result.score = static_cast<float>(points_won_);
  return result;
}

OutcomeSet Position::RuledOut() const {
  return under_way() && !doubled() ? RuledOutAt(rules_, board_) : OutcomeSet();
}

int Position::PointsConcededBy(Turn loser) const {
  if (!under_way()) return PointsFor(3);
  if (doubled() && loser != roller_) return PointsFor(1);
  int points = PointsFor(1);
  if (phase_ != Phase::kPlay) {
    const OutcomeSet ruled_out = RuledOutAt(rules_, board_);
    for (const int kind : {2, 3}) {
      if (!ruled_out[OutcomeOf(loser == roller_ ? -kind : kind)])
        points = PointsFor(kind);
    }
    return points;
  }
  const int sign = loser == Turn::kFirst ? -1 : 1;
  std::array<Move, kMaxPlays> room;
  for (const Move play : LegalMoves(room)) {
    Position after = *this;
    after.Play(play);
    points = std::max(points, after.points_won_ != 0
                                  ? sign * after.points_won_
                                  : after.PointsConcededBy(loser));
  }
  return points;
}

double Position::UtilityOf(const Position& leaf, const Outcome& outcome) const {
  const Stakes terms = stakes();
  const MatchEquity* table = in_match() ? &MatchEquity::With(rules_) : nullptr;
  const auto payoff = [&](int points) -> double {
    if (table == nullptr) return points;
    return table->Payoff(terms.away[0], terms.away[1], points);
  };
  const auto equity = [&] {
    if (!rules_.cube) return CubefulEquity(terms, payoff, outcome, 0).With({});
    if (leaf.points_won_ != 0) return payoff(leaf.points_won_);
    const CubefulEquity cubeful(terms, payoff, outcome,
                                CubeEfficiency(leaf.board_));
    return leaf.cube_decision()
               ? cubeful.BeforeDecision(leaf.roller_, leaf.standing_.cube)
               : cubeful.With(leaf.standing_.cube);
  }();
  const double won = payoff(standing_.cube.value);
  const double lost = payoff(-standing_.cube.value);
  return ((equity - won) + (equity - lost)) / (won - lost);
}

void Position::Encode(std::span<PointBits> /*points*/,
                      std::span<float> globals) const {
  EncodeFeatures(rules_, doubled() ? board_.Turned() : board_, globals);
}

std::string Position::FormatMove(Move move) const {
  const auto* named = std::ranges::find(kNamedMoves, move, &NamedMove::move);
  if (named != kNamedMoves.end()) return std::string(named->name);
  return phase_ == Phase::kPlay ? FormatPlay(board_, move)
                                : FormatDice(DiceOf(move));
}

absl::StatusOr<Move> Position::ParseMove(std::string_view text) const {
  if (phase_ == Phase::kOver) {
    return BadInput(Excerpt(text), " comes after the end of the game");
  }
  const auto* named = std::ranges::find(kNamedMoves, text, &NamedMove::name);
  if (named != kNamedMoves.end() && IsLegal(named->move)) return named->move;
  if (cube_decision()) {
    return BadInput("'", Excerpt(text), "' is not ",
                    doubled() ? "take or drop, which must answer the double"
                              : "roll or double, which come before the dice");
  }
  if (phase_ == Phase::kPlay) return ParsePlay(board_, dice_, text);
  SPAR_ASSIGN_OR_RETURN(const Dice dice, ParseDice(text));
  if (phase_ == Phase::kRoll) return MakeRoll(HigherFirst(dice));
  if (dice.first != dice.second) return MakeRoll(dice);
  return BadInput("the opening roll cannot be the doublet ", text);
}

std::optional<std::string> Position::FormatPosition() const {
  const std::string id = FormatPositionId(board_);
  return phase_ == Phase::kPlay ? absl::StrCat(id, ":", FormatDice(dice_)) : id;
}

std::optional<std::string> Position::FormatInFull() const {
  if (!rules_.cube || !under_way()) return FormatPosition();
  return absl::StrCat(FormatPositionId(board_), ":",
                      FormatMatchId(SituationOf(*this)));
}

}  // namespace spar::backgammon
