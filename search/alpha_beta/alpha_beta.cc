#include "search/alpha_beta/alpha_beta.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <new>
#include <system_error>
#include <utility>

namespace spar::search {
namespace {

constexpr int kVisitsPerPoll = 16;
// A smaller search is over before a thread has started.
constexpr int kVisitsBeforeHelp = 128;

}  // namespace

AlphaBeta::AlphaBeta(std::shared_ptr<const Game> game)
    : game_(std::move(game)),
      state_(game_->Start()),
      room_(game_->max_legal_moves()) {
  MoveTo(*state_);
}

void AlphaBeta::Reset(const State& state) {
  table_ = {};
  MoveTo(state);
}

void AlphaBeta::MoveTo(const State& state) {
  state_->CopyFrom(state);
  const std::span<const Move> perfect = state_->PerfectMoves(room_);
  perfect_moves_.assign(perfect.begin(), perfect.end());
  root_ = {};
  proven_ = finished_ = false;
  visits_ = 0;
}

void AlphaBeta::Advance(Move move) {
  state_->Play(move);
  MoveTo(*state_);
}

// Each visit has a few leaves, and the last search's entries are of use too.
void AlphaBeta::Reserve(double visits, size_t max_bytes) {
  constexpr double kEntriesPerVisit = 16;
  table_.Reserve(static_cast<size_t>(kEntriesPerVisit * std::max(visits, 1.0)),
                 max_bytes);
}

bool AlphaBeta::Done(int visits) const {
  return finished_ || root_.depth > TranspositionTable::kMaxDepth ||
         (root_.depth > 1 && visits_ >= visits);
}

void AlphaBeta::Run(std::span<Worker> workers, const Goal& goal,
                    absl::FunctionRef<bool()> go_on) {
  Negamax& negamax = workers.front().negamax;
  const int64_t start = negamax.visits() - std::max(visits_, 1);
  const auto count_visits = [&] {
    visits_ = static_cast<int>(negamax.visits() - start);
  };
  negamax.Begin(*state_, *workers.front().evaluator, table_, [&] {
    count_visits();
    if (visits_ >= goal.visits || !go_on()) return 0;
    return std::min(kVisitsPerPoll, goal.visits - visits_);
  });
  if (root_.lines.empty()) ListLines(negamax);

  std::vector<std::jthread> helpers;
  while (!Done(goal.visits) && root_.SearchNext(negamax, goal.every_move)) {
    count_visits();
    if (helpers.empty() && visits_ >= kVisitsBeforeHelp)
      helpers = StartHelpers(workers.subspan(1));
    // Of lost moves, the whole iteration must choose the slowest.
    const bool all_proven =
        root_.next == 0 && std::ranges::all_of(root_.lines, &Line::proven);
    proven_ = all_proven || IsWin(root_.lines.front().score);
    finished_ = goal.every_move ? all_proven : proven_;
  }
  count_visits();
}

// In a solved position, the best is the likeliest of the perfect moves.
void AlphaBeta::ListLines(Negamax& negamax) {
  table_.Age();
  visits_ = 1;
  proven_ = finished_ = !perfect_moves_.empty();
  std::vector<Negamax::Choice> choices;
  const Outcome bare = negamax.EvaluateRoot(choices);
  const Outcome outcome = state_->ExactResult().value_or(bare);
  for (const Negamax::Choice& choice : choices)
    root_.lines.push_back({choice.move, choice.logit, {.outcome = outcome}});
  std::ranges::stable_sort(root_.lines, std::greater(), [&](const Line& line) {
    return std::pair(std::ranges::count(perfect_moves_, line.move), line.logit);
  });
}

// Every other one is a ply ahead. If the system has no thread to give, the
// search makes do with those it has.
std::vector<std::jthread> AlphaBeta::StartHelpers(std::span<Worker> workers) {
  std::vector<std::jthread> helpers;
  for (Worker& worker : workers) {
    Root root = {root_.lines, root_.depth + (helpers.size() % 2 == 0 ? 1 : 0)};
    try {
      helpers.emplace_back(
          [this, &worker, root](const std::stop_token& stop) mutable {
            Help(worker, root, stop);
          });
    } catch (const std::system_error&) {
      break;
    }
  }
  return helpers;
}

void AlphaBeta::Help(Worker& worker, Root& root, const std::stop_token& stop) {
  try {
    worker.negamax.Begin(*state_, *worker.evaluator, table_, [&] {
      return stop.stop_requested() ? 0 : kVisitsPerPoll;
    });
    while (root.depth <= TranspositionTable::kMaxDepth &&
           root.SearchNext(worker.negamax, /*every_move=*/false)) {
    }
  } catch (const std::bad_alloc&) {
    return;  // The others go on without it.
  }
}

bool AlphaBeta::Root::SearchNext(Negamax& negamax, bool every_move) {
  const auto line = lines.begin() + static_cast<ptrdiff_t>(next);
  const int64_t before = negamax.visits();
  const Score score = ScoreNext(negamax, every_move);
  line->visits += static_cast<int>(negamax.visits() - before);
  if (negamax.called_off()) return false;

  const Outcome expected = line->rest.outcome;
  line->score = score;
  if (line->scored()) line->rest = negamax.variation();
  if (next == 0 && line->lost() && ReplaceLostFront(expected)) return true;
  if (score > lines.front().score) std::rotate(lines.begin(), line, line + 1);
  if (++next == lines.size()) {
    next = 0;
    ++depth;
  }
  return true;
}

// The search may be called off at any time, and must not then play a move that
// it knows to lose while another may not.
bool AlphaBeta::Root::ReplaceLostFront(const Outcome& expected) {
  const auto other = std::ranges::find_if_not(lines, &Line::lost);
  if (other == lines.end()) return false;
  if (!other->scored()) other->rest = {.outcome = expected};
  std::rotate(lines.begin(), other, other + 1);
  return true;
}

// It is -kInfiniteScore for a line that needs none.
Score AlphaBeta::Root::ScoreNext(Negamax& negamax, bool every_move) const {
  const Line& line = lines[next];
  if (next == 0) return negamax.ScoreOf(line.move, depth);
  const Score best = lines.front().score;
  const Score bound = negamax.BoundOf(line.move, line.logit, next, depth, best);
  if (bound > best) {
    const Score score = negamax.ScoreOf(line.move, depth, best);
    if (score > best) return score;
  }
  if (!every_move && !IsLoss(best)) return -kInfiniteScore;
  // Half the depth will do, if it sees that the move is worse.
  const Score shallow = negamax.ScoreOf(line.move, (depth + 1) / 2);
  return shallow < best && !IsLoss(bound) ? shallow
                                          : negamax.ScoreOf(line.move, depth);
}

std::vector<RootMove> AlphaBeta::Moves() const {
  std::vector<Line> lines = root_.lines;
  std::ranges::stable_sort(lines.begin() + 1, lines.end(), std::greater(),
                           &Line::score);
  float priors = 0;
  for (const Line& line : lines) priors += std::exp(line.logit);
  std::vector<RootMove> moves;
  for (const Line& line : lines) {
    const Outcome own = OutcomeFor(
        state_->turn(), line.scored() ? line.rest.outcome : outcome(), *game_);
    const int visits = line.scored() ? std::max(line.visits, 1) : 0;
    moves.push_back({.move = line.move,
                     .visits = visits,
                     .prior = std::exp(line.logit) / priors,
                     .outcome = own,
                     .utility = game_->Utility(own),
                     .proven = line.proven(),
                     .proven_loss = line.lost(),
                     .line = {{line.move, visits}}});
    if (!line.scored()) continue;
    for (const Move move : line.rest.moves)
      moves.back().line.push_back({move, /*visits=*/1});
  }
  return moves;
}

}  // namespace spar::search
