#include "engine/gtp/go_engine.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "games/go/go.h"
#include "games/go/handicap.h"
#include "search/move_timer.h"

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

namespace {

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
  const search::TimeBudget budget = BudgetFor(colour);
  search::MoveTimer timer(budget, start);
  task.visits = VisitsWithin(budget);
  task.go_on = [&](const search::PuctSearch& search) {
    const absl::Time now = Now();
    return search.tree().root().edge_count > 1 &&
           now - start < options_.limits.time && timer.GoOn(search, now);
  };
  const absl::Duration most = std::min(budget.most, options_.limits.time);
  task.may_judge = [&] { return Now() - start < most; };
  search_->ForgetUnlessKeptWithin(most);
  SPAR_ASSIGN_OR_RETURN(const GoChoice choice,
                        ChooseGoMove(*search_, game, std::move(task), phase));
  const Move move = choice.move;

  StopPondering();
  const bool gives_up =
      resignations_[static_cast<int>(colour)].GivesUp(game, choice.expected);
  if (gives_up && phase == GoPhase::kPlay && move != game.rules.pass())
    return std::nullopt;
  game_.Add(colour, move);
  const absl::Duration spent = Now() - start;
  clock(colour).Spend(spent + options_.lag,
                      spent - std::min(spent, budget.most));
  if (options_.ponder && !game_.Replay()->stopped()) PlanPondering(colour);
  return move;
}

absl::StatusOr<Move> GoEngine::Suggest(go::Colour colour) const {
  GoSearch search(go::MakeGo(game_.rules), *network_,
                  {.max_tree_bytes = options_.search.max_tree_bytes});
  const absl::Time end = Now() + options_.limits.time;
  const GoTask task = {
      .visits = options_.limits.visits,
      .go_on = [&](const search::PuctSearch&) { return Now() < end; },
      .may_judge = [&] { return Now() < end; }};
  SPAR_ASSIGN_OR_RETURN(const GoChoice choice,
                        ChooseGoMove(search, GameFor(colour), task));
  return choice.move;
}

absl::StatusOr<std::vector<Move>> GoEngine::ChooseHandicap(int stones) {
  go::Rules fixed = game_.rules;
  fixed.handicap =
      std::min(stones, go::MaxHandicap(fixed.size, go::Placement::kFixed));
  GoGame game = GoGame::Start(fixed);
  game.mover = go::Colour::kBlack;
  std::vector<Move>& points = game.set_up.black;
  const GoTask first_choice = {
      .visits = 1, .filter = [pass = fixed.pass()](Turn, int, Move move) {
        return move != pass;
      }};
  while (std::ssize(points) <
         std::min(stones, std::max(fixed.points() / 4, 2))) {
    SPAR_RETURN_IF_ERROR(search_->Run(game, first_choice));
    points.push_back(search_->puct().BestMove());
  }
  return points;
}

absl::Status GoEngine::Analyse(go::Colour colour, const GoTask& task) {
  return search_->Run(GameFor(colour), task);
}

absl::StatusOr<go::Verdict> GoEngine::Judge() {
  return search_->judge().Examine(*game_.Replay());
}

absl::Status GoEngine::Ponder(absl::FunctionRef<bool()> go_on) {
  if (!pondering_ || !go_on()) return absl::OkStatus();
  return search_->Run(game_, {.visits = pondering_->visits,
                              .go_on = [&](const search::PuctSearch&) {
                                return Now() < pondering_->end && go_on();
                              }});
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

search::TimeBudget GoEngine::BudgetFor(go::Colour colour) {
  return clock(colour).Budget(MovesToCome(*game_.Replay()), options_.lag);
}

int GoEngine::VisitsWithin(const search::TimeBudget& budget) const {
  const bool timed = budget.most != absl::InfiniteDuration();
  return timed && options_.clock_lifts_visits ? GoTask::kEndless
                                              : options_.limits.visits;
}

void GoEngine::PlanPondering(go::Colour colour) {
  const search::TimeBudget budget = BudgetFor(colour);
  const int64_t visits = kPonderedMoves * VisitsWithin(budget);
  pondering_ = {
      .visits = static_cast<int>(std::min<int64_t>(visits, GoTask::kEndless)),
      .end = Now() +
             (kPonderedMoves * std::min(budget.usual, options_.limits.time))};
}

}  // namespace spar::engine
