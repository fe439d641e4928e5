#include "engine/session/game_session.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "base/random.h"
#include "base/status.h"
#include "engine/registry.h"

namespace spar::engine {
Opponent NewOpponent(const Analyst& analyst, const OpponentOptions& options) {
  if (const auto own = EngineModuleOf(*analyst.game).new_opponent)
    return own(analyst, options);
  return [analyst, seed = options.seed, replies = uint64_t{0}](
             const State& state, std::span<const Move> moves) mutable {
    return ChooseVaried(analyst, state, moves.size(),
                        DeriveSeed(seed, ++replies));
  };
}

absl::StatusOr<GameSession> GameSession::Begin(GameStart start,
                                               const SessionOptions& options) {
  GameSession session;
  SPAR_ASSIGN_OR_RETURN(session.start_,
                        start.game->ParsePosition(start.position));
  session.state_ = session.start_->Clone();
  session.game_ = std::move(start.game);
  session.options_ = options;
  const bool first = options.person == Turn::kFirst;
  session.transcript_ = {.first_player = first ? options.person_name : "Spar",
                         .second_player = first ? "Spar" : options.person_name,
                         .moves = {},
                         .start = std::move(start.position)};
  return session;
}

GameStart GameSession::AtHandicap(std::shared_ptr<const Game> game, int level,
                                  Turn person) {
  if (level == 0) return {std::move(game)};
  return game->Start()->view().WithHandicap(game, level, Other(person));
}

std::vector<Move> GameSession::LegalMoves() const {
  std::vector<Move> moves(game_->max_legal_moves());
  moves.resize(state_->LegalMoves(moves).size());
  return moves;
}

bool GameSession::over() const {
  return state_->turn() == Turn::kOver || needs_count() ||
         transcript_.conceded_by != Turn::kOver;
}

absl::Status GameSession::Add(Move move) {
  if (state_->turn() == Turn::kOver || !state_->IsLegal(move))
    return BadInput("move ", transcript_.moves.size() + 1, " is illegal");
  if (state_->cube_decision()) cube_actions_.insert(transcript_.moves.size());
  state_->Play(move);
  const std::optional<Outcome> round = state_->RoundResult();
  if (round && state_->turn() != Turn::kOver)
    points_in_match_[transcript_.moves.size()] = round->score;
  transcript_.moves.push_back(move);
  return absl::OkStatus();
}

absl::Status GameSession::Play(Move move) {
  SPAR_RETURN_IF_ERROR(Add(move));
  choices_.push_back(transcript_.moves.size() - 1);
  return absl::OkStatus();
}

absl::Status GameSession::Roll() {
  while (state_->turn() == Turn::kChance) SPAR_RETURN_IF_ERROR(Add(NextRoll()));
  return absl::OkStatus();
}

absl::StatusOr<bool> GameSession::Step(const Opponent& opponent) {
  if (over()) return false;
  std::optional<Move> move;
  if (state_->turn() == Turn::kChance) {
    move = NextRoll();
  } else if (state_->turn() != options_.person) {
    SPAR_ASSIGN_OR_RETURN(move, opponent(*state_, transcript_.moves));
    if (!move) transcript_.conceded_by = state_->turn();
  } else if (const auto pass = state_->ParseMove("pass");
             game_->for_points() && !state_->cube_decision() && pass.ok()) {
    move = *pass;
  }
  if (move) SPAR_RETURN_IF_ERROR(Add(*move));
  return move.has_value();
}

void GameSession::Resign() {
  if (!over()) transcript_.conceded_by = options_.person;
}

bool GameSession::Undo() {
  std::vector<Move>& moves = transcript_.moves;
  if (transcript_.conceded_by != options_.person) {
    if (choices_.empty()) return false;
    moves.resize(choices_.back());
    choices_.pop_back();
  }
  transcript_.conceded_by = Turn::kOver;
  transcript_.judged_score.reset();
  transcript_.dead.reset();
  points_in_match_.erase(points_in_match_.lower_bound(moves.size()),
                         points_in_match_.end());
  cube_actions_.erase(cube_actions_.lower_bound(moves.size()),
                      cube_actions_.end());
  state_->CopyFrom(*start_);
  for (const Move move : moves) state_->Play(move);
  return true;
}

bool GameSession::needs_count() const {
  return state_->stopped() && EngineModuleOf(*game_).new_adjudicator != nullptr;
}

absl::StatusOr<Adjudication> GameSession::Count(
    std::shared_ptr<const net::Network> network) {
  if (!needs_count()) return Adjudication{};
  const std::unique_ptr<Adjudicator> judge =
      EngineModuleOf(*game_).new_adjudicator(game_, std::move(network));
  return Settle(judge->Count(*state_));
}

absl::StatusOr<Adjudication> GameSession::CountWithout(
    std::span<const Move> dead) {
  if (!needs_count()) return BadInput("there is nothing to count");
  return Settle(EngineModuleOf(*game_).count_without(*state_, dead));
}

absl::StatusOr<Adjudication> GameSession::Dispute(Move point) {
  const std::vector<Move> before =
      transcript_.dead.value_or(std::vector<Move>());
  SPAR_ASSIGN_OR_RETURN(const Adjudication group, CountWithout({&point, 1}));
  std::vector<Move> dead;
  std::ranges::set_symmetric_difference(before, group.dead,
                                        std::back_inserter(dead));
  return CountWithout(dead);
}

absl::StatusOr<Adjudication> GameSession::Settle(
    absl::StatusOr<Adjudication> count) {
  if (count.ok()) {
    transcript_.judged_score = count->lead;
    transcript_.dead = count->dead;
  }
  return count;
}

std::optional<GameSession::Result> GameSession::result() const {
  if (const Turn loser = transcript_.conceded_by; loser != Turn::kOver) {
    Result result = {.winner = Other(loser), .resigned = true};
    if (game_->for_points()) {
      result.margin = std::abs(game_->Conceded(*state_, loser).score);
      result.reason =
          "Resigning costs the most that could still have been lost";
    }
    return result;
  }
  const std::optional<float> judged = transcript_.judged_score;
  if (!judged && state_->turn() != Turn::kOver) return std::nullopt;
  Result result = {.reason = view().WhyOver(*state_)};
  const float value = judged ? *judged : game_->Value(state_->Result());
  if (value == 0) return result;
  result.winner = value > 0 ? Turn::kFirst : Turn::kSecond;
  result.margin = std::abs(judged ? *judged : state_->Result().score);
  return result;
}

std::optional<float> GameSession::PointsInMatch(size_t index) const {
  const auto found = points_in_match_.find(index);
  if (found == points_in_match_.end()) return std::nullopt;
  return found->second;
}

Move GameSession::NextRoll() const {
  std::vector<Move> room(game_->max_legal_moves());
  Random random(DeriveSeed(options_.seed,
                           transcript_.moves.size() - cube_actions_.size()));
  return RollDice(*state_, room, random);
}

}  // namespace spar::engine
