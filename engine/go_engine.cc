#include "engine/go_engine.h"

#include <algorithm>
#include <utility>

#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "games/go/go.h"

namespace spar {
namespace {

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
    const go::Rules& rules, NetworkLoader load, const SearchLimits& limits,
    uint64_t seed) {
  std::unique_ptr<GoEngine> engine(
      new GoEngine(rules, std::move(load), limits, seed));
  SPAR_RETURN_IF_ERROR(engine->SetSize(rules.size));
  return engine;
}

GoEngine::GoEngine(const go::Rules& rules, NetworkLoader load,
                   const SearchLimits& limits, uint64_t seed)
    : rules_(rules), load_(std::move(load)), limits_(limits), random_(seed) {}

absl::Status GoEngine::SetSize(int size) {
  if (batch_ == nullptr || size != rules_.size) {
    const std::shared_ptr<const Game> game =
        go::MakeGo({.size = size, .scoring = rules_.scoring});
    SPAR_ASSIGN_OR_RETURN(const auto network, load_(*game));
    batch_ = std::make_unique<LeafBatch>(game, *network);
    rules_.size = size;
  }
  Clear();
  return absl::OkStatus();
}

void GoEngine::SetKomi(float komi) {
  rules_.komi = komi;
  Replay();
}

void GoEngine::Clear() {
  history_.clear();
  SetTimeControl(time_control_);
  Replay();
}

bool GoEngine::Play(go::Colour colour, Move move) {
  GiveTurnTo(colour);
  if (!position_->IsLegal(move)) {
    Replay();
    return false;
  }
  position_->Play(move);
  search_->Advance(move);
  history_.push_back({colour, move});
  return true;
}

absl::StatusOr<Move> GoEngine::Generate(go::Colour colour) {
  const absl::Time start = absl::Now();
  GiveTurnTo(colour);
  SearchLimits limits = limits_;
  limits.time =
      std::min(limits.time, clock(colour).Allowance(MovesToCome(*position_)));
  while (ContinueSearch(*search_, *batch_, limits, start)) {
    if (absl::Status status = batch_->Evaluate(); !status.ok()) {
      Replay();
      return status;
    }
    search_->BackUp(*batch_);
  }
  const Move move = search_->BestMove();
  Play(colour, move);
  clock(colour).Spend(absl::Now() - start);
  return move;
}

bool GoEngine::Undo() {
  if (history_.empty()) return false;
  history_.pop_back();
  Replay();
  return true;
}

void GoEngine::SetTimeControl(const TimeControl& control) {
  time_control_ = control;
  clocks_.fill(GameClock(control));
}

void GoEngine::Replay() {
  position_ = go::Position::Start(rules_);
  for (const auto& [colour, move] : history_) {
    position_->Resume(colour);
    position_->Play(move);
  }
  search_ = std::make_unique<PuctSearch>(go::MakeGo(rules_), PuctOptions(),
                                         random_());
  search_->Reset(*position_);
}

void GoEngine::GiveTurnTo(go::Colour colour) {
  const Turn before = position_->turn();
  position_->Resume(colour);
  if (position_->turn() != before) search_->Reset(*position_);
}

}  // namespace spar
