#include "engine/gtp/go_engine.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "games/go/go.h"

namespace spar::engine {
namespace {

constexpr int kHopelessMoves = 3;
// Plays for each point of the board before anyone resigns, and before White
// does in a handicap game.
constexpr float kEarliestProgress = 0.25F;
constexpr float kEarliestWithHandicap = 0.5F;
constexpr float kCloseDeficit = 2;
// What White hopes to win back for each stone, over a whole game.
constexpr float kPointsPerHandicapStone = 14;

// Pondering gets this many times the visits and the time of a move.
constexpr int64_t kPonderedMoves = 5;

// One side's, with room for the moves that capture dead stones at the end.
int MovesToCome(const go::Position& position) {
  int empty = 0;
  for (int point = 0; point < position.rules().points(); ++point) {
    if (!position.StoneAt(point)) ++empty;
  }
  return 10 + (empty / 2);
}

}  // namespace

bool GoResignation::GivesUp(const GoGame& game, const Outcome& expected) {
  const size_t before = std::exchange(plays_, game.plays.size());
  if (plays_ != before + 2) hopeless_moves_ = 0;

  const int given = game.mover == go::Colour::kWhite ? game.Handicap() : 0;
  const float progress =
      static_cast<float>(plays_) / static_cast<float>(game.rules.points());
  const float bearable =
      kCloseDeficit + (kPointsPerHandicapStone * static_cast<float>(given) *
                       std::max(1 - progress, 0.0F));
  const bool hopeless =
      expected.chances[0] < threshold_ && -expected.score > bearable;
  hopeless_moves_ = hopeless ? hopeless_moves_ + 1 : 0;
  return hopeless_moves_ >= kHopelessMoves &&
         progress >= (given > 0 ? kEarliestWithHandicap : kEarliestProgress);
}

absl::StatusOr<std::unique_ptr<GoEngine>> GoEngine::Create(
    const GoGame& game, NetworkLoader load, const GoEngineOptions& options) {
  std::unique_ptr<GoEngine> engine(new GoEngine(std::move(load), options));
  SPAR_RETURN_IF_ERROR(engine->SetGame(game));
  return engine;
}

GoEngine::GoEngine(NetworkLoader load, const GoEngineOptions& options)
    : load_(std::move(load)),
      options_(options),
      resignations_{GoResignation(options.resign_below),
                    GoResignation(options.resign_below)} {}

absl::Status GoEngine::SetGame(GoGame game) {
  if (search_ == nullptr || game.rules.size != game_.rules.size ||
      game.rules.scoring != game_.rules.scoring) {
    const std::shared_ptr<const Game> board = go::MakeGo(game.rules);
    SPAR_ASSIGN_OR_RETURN(auto network, load_(*board));
    auto search = std::make_unique<GoSearch>(board, *network, options_.search);
    SPAR_RETURN_IF_ERROR(search->WarmUp());
    network_ = std::move(network);
    search_ = std::move(search);
  }
  game_ = std::move(game);
  StopPondering();
  return absl::OkStatus();
}

absl::Status GoEngine::NewGame(GoGame game) {
  SPAR_RETURN_IF_ERROR(SetGame(std::move(game)));
  SetTimeControl(time_control_);
  return absl::OkStatus();
}

absl::StatusOr<std::optional<Move>> GoEngine::Generate(go::Colour colour,
                                                       GoPhase phase,
                                                       GoTask task) {
  const absl::Time start = Now();
  const GoGame game = GameFor(colour);
  const search::SearchLimits limits = LimitsFor(colour);
  SPAR_ASSIGN_OR_RETURN(const GoSearch::Choice choice,
                        search_->Choose(game, limits, std::move(task), phase));
  const Move move = choice.move;

  StopPondering();
  const bool gives_up =
      resignations_[static_cast<int>(colour)].GivesUp(game, choice.expected);
  if (gives_up && phase == GoPhase::kPlay && move != game.rules.pass())
    return std::nullopt;
  game_.Add(colour, move);
  const absl::Duration spent = Now() - start;
  clock(colour).Spend(spent + options_.lag,
                      spent - std::min(spent, limits.clock.most));
  if (options_.ponder && !game_.Replay()->stopped()) PlanPondering(colour);
  return move;
}

absl::StatusOr<Move> GoEngine::Suggest(go::Colour colour) const {
  GoSearch search(go::MakeGo(game_.rules), *network_,
                  {.puct = options_.search.puct, .now = options_.search.now});
  SPAR_ASSIGN_OR_RETURN(const GoSearch::Choice choice,
                        search.Choose(GameFor(colour), options_.limits));
  return choice.move;
}

absl::StatusOr<std::vector<Move>> GoEngine::ChooseHandicap(int stones) {
  go::Rules fixed = game_.rules;
  fixed.handicap =
      std::min(stones, go::MaxHandicap(fixed.size, go::Placement::kFixed));
  GoGame game = GoGame::Start(fixed);
  game.mover = go::Colour::kBlack;
  std::vector<Move>& points = game.set_up.black;
  const GoTask no_pass = {
      .filter = [pass = fixed.pass()](Turn, int, Move move) {
        return move != pass;
      }};
  while (std::ssize(points) <
         std::min(stones, std::max(fixed.points() / 4, 2))) {
    SPAR_ASSIGN_OR_RETURN(const GoSearch::Choice choice,
                          search_->Search(game, {.visits = 1}, no_pass));
    points.push_back(choice.move);
  }
  return points;
}

absl::Status GoEngine::Analyse(go::Colour colour, const GoTask& task) {
  const search::SearchLimits endless = {.visits =
                                            search::SearchLimits::kEndless};
  return search_->Search(GameFor(colour), endless, task).status();
}

absl::StatusOr<go::Verdict> GoEngine::Judge() {
  return search_->judge().Examine(*game_.Replay());
}

absl::Status GoEngine::Ponder(absl::FunctionRef<bool()> go_on) {
  if (!pondering_ || !go_on()) return absl::OkStatus();
  const absl::Duration left = pondering_->end - Now();
  if (left <= absl::ZeroDuration()) return absl::OkStatus();
  const search::SearchLimits limits = {.visits = pondering_->visits,
                                       .time = left};
  return search_->Search(game_, limits, {.hooks = {.go_on = go_on}}).status();
}

void GoEngine::SetTimeControl(const search::TimeControl& control) {
  time_control_ = control;
  clocks_.fill(search::GameClock(control));
}

GoGame GoEngine::GameFor(go::Colour mover) const {
  GoGame game = game_;
  game.mover = mover;
  return game;
}

search::SearchLimits GoEngine::LimitsFor(go::Colour colour) {
  search::SearchLimits limits = options_.limits;
  limits.value_matters = false;
  limits.clock =
      clock(colour).Budget(MovesToCome(*game_.Replay()), options_.lag);
  if (options_.clock_lifts_visits &&
      limits.clock.most != absl::InfiniteDuration())
    limits.visits = search::SearchLimits::kEndless;
  return limits;
}

void GoEngine::PlanPondering(go::Colour colour) {
  const search::SearchLimits limits = LimitsFor(colour);
  pondering_ = {
      .visits = static_cast<int>(std::min<int64_t>(
          kPonderedMoves * limits.visits, search::SearchLimits::kEndless)),
      .end =
          Now() + (kPonderedMoves * std::min(limits.clock.usual, limits.time))};
}

}  // namespace spar::engine
