#include "search/alpha_beta/negamax.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "search/root_move.h"

namespace spar::search {
namespace {

constexpr int kMaxPly = 160;
// A win by a table is still some way from the end of the game.
constexpr int kPliesInTable = 1000;

// An estimate that beats beta by this margin is trusted without a search.
constexpr int kFutileDepth = 4;
constexpr Score kFutileMargin = 40;
constexpr Score kFutileMarginPerDepthSquared = 20;

// So is a shallow search that beats it by this much for each ply.
constexpr int kProbCutDepth = 4;
constexpr Score kProbCutMargin = 40;

// Among many kings, the captures below one leaf could take hours to play out.
constexpr int kMostLeafPositions = 64;
// In one line of the quiescence search.
constexpr int kMostShots = 2;
// An estimate further below alpha than this needs more than an even trade.
constexpr Score kMostFromTrade = 300;

constexpr float kReductionPerLogit = 0.3F;
constexpr float kReductionPerDoubling = 0.22F;
constexpr float kSparedInOpenWindow = 1;

enum Ending : uint8_t { kWon, kDrawn, kLost };

// A man counts for more, the more one side is ahead already.
Score Margin(Score usual, Score beta) {
  return usual * (kScorePerUnit + std::abs(beta)) / kScorePerUnit;
}

// Whether an entry's bound is on the side that a cut-off needs, and deep
// enough.
bool Settles(const TranspositionTable::Entry& entry, bool high, int depth) {
  if (high)
    return entry.at_least && (entry.depth >= depth || IsWin(entry.score));
  return entry.at_most && (entry.depth >= depth || IsLoss(entry.score));
}

// In plies, for the move that is searched nth.
float Reduction(float logit, size_t nth, int depth, bool open) {
  const float doubt = (kReductionPerLogit * -logit) +
                      (kReductionPerDoubling * std::log2(1.0F + nth));
  return (doubt * std::log2(1.0F + depth)) - (open ? kSparedInOpenWindow : 0);
}

}  // namespace

Negamax::Negamax(std::shared_ptr<const Game> game)
    : game_(std::move(game)),
      room_(game_->max_legal_moves()),
      points_(game_->encoding().points()),
      globals_(game_->encoding().globals) {
  for (int ply = 0; ply <= kMaxPly; ++ply) frames_.push_back({game_->Start()});
}

void Negamax::Begin(const State& root, net::Evaluator& evaluator,
                    TranspositionTable& table, Allowance allowance) {
  frames_[0].state->CopyFrom(root);
  evaluator_ = &evaluator;
  table_ = &table;
  allowance_ = std::move(allowance);
  allowed_ = 0;
  called_off_ = false;
}

Outcome Negamax::EvaluateRoot(std::vector<Choice>& choices) {
  Evaluate(0, /*open=*/true);
  List(0, frames_[0].state->LegalMoves(room_));
  AskPolicy(0);
  choices = frames_[0].choices;
  return frames_[0].best.outcome;
}

Score Negamax::ScoreOf(Move move, int depth, Score alpha) {
  leaf_positions_ = 0;
  return SearchAfter(move, 0, depth - 1, {alpha, kInfiniteScore});
}

Score Negamax::BoundOf(Move move, float logit, size_t nth, int depth,
                       Score alpha) {
  return Scout(move, 0, depth, Reduction(logit, nth, depth, /*open=*/true),
               alpha);
}

Score Negamax::SearchAfter(Move move, int ply, int depth, Window window) {
  State& after = *frames_[ply + 1].state;
  after.CopyFrom(*frames_[ply].state);
  after.Play(move);
  return -Search(ply + 1, depth, -window);
}

Score Negamax::Search(int ply, int depth, Window window) {
  if (const std::optional<Score> known = KnownScore(ply, window)) return *known;
  if (ply == kMaxPly || (depth <= 0 && ++leaf_positions_ > kMostLeafPositions))
    return Evaluate(ply, window.open);
  const State& state = *frames_[ply].state;
  const bool leaf = depth <= 0 && !state.must_capture();
  if (!leaf) {
    List(ply, state.LegalMoves(room_));
    if (depth <= 0 || frames_[ply].choices.size() == 1)
      return SearchEach(ply, depth, window, -kInfiniteScore);
  }
  if (depth < 0) return Quiesce(ply, depth, window);

  const uint64_t hash = state.Hash();
  const std::optional<TranspositionTable::Entry> entry = table_->Find(hash);
  if (entry && !window.open) {
    const Score score = Deeper(entry->score, ply);
    if (Settles(*entry, score >= window.beta, depth)) return score;
  }
  std::optional<int> hint;
  if (entry && entry->move > 0) hint = entry->move - 1;
  const auto [score, place] = leaf ? Result{Quiesce(ply, depth, window)}
                                   : Choose(ply, depth, window, hint);
  if (called_off_ || (leaf && entry && entry->depth > 0)) return score;
  table_->Store(
      hash,
      {.score = static_cast<int16_t>(Deeper(score, -ply)),
       .move = static_cast<uint8_t>(place.value_or(hint.value_or(-1)) + 1),
       .depth = static_cast<uint8_t>(depth),
       .at_least = score > window.alpha,
       .at_most = score < window.beta});
  return score;
}

// If repeating a position was best once it will be again, so that is a draw.
std::optional<Score> Negamax::KnownScore(int ply, const Window& window) {
  Frame& frame = frames_[ply];
  const State& state = *frame.state;
  const std::optional<Outcome> known = KnownResult(state);
  if (!known && !state.repeated()) return std::nullopt;
  const Outcome outcome = known.value_or(Outcome{.chances = {0, 1, 0}});
  if (window.open) {
    frame.best.moves.clear();
    frame.best.outcome = outcome;
    frame.best.exact = known.has_value();
  }
  if (outcome.chances[kDrawn] == 1) return 0;
  const bool won =
      OutcomeFor(state.viewer(), outcome, *game_).chances[kWon] == 1;
  return Deeper(won ? kWinScore : -kWinScore,
                ply + (state.turn() == Turn::kOver ? 0 : kPliesInTable));
}

// The listed moves, each to the same depth. `best` is the score without any.
Score Negamax::SearchEach(int ply, int depth, Window window, Score best) {
  const std::vector<Choice>& choices = frames_[ply].choices;
  const bool forced = best == -kInfiniteScore && choices.size() == 1;
  window.alpha = std::max(window.alpha, best);
  for (const Choice& choice : choices) {
    best = std::max(best, SearchAfter(choice.move, ply, depth, window));
    if (best >= window.beta) break;
    if (best <= window.alpha) continue;
    window.alpha = best;
    Extend(ply, choice.move, forced);
  }
  return best;
}

// The side to move may stand pat, or try a shot, which takes the depth further
// below 0. The network judges an even trade far better after it than before.
Score Negamax::Quiesce(int ply, int depth, Window window) {
  const Score estimate = Evaluate(ply, window.open);
  if (estimate >= window.beta || depth <= -kMostShots) return estimate;
  const bool near = depth == 0 && estimate + kMostFromTrade > window.alpha;
  List(ply,
       frames_[ply].state->Shots(near ? Trade::kEven : Trade::kGainful, room_));
  return SearchEach(ply, depth - 1, window, estimate);
}

// Among several listed moves. The hint is the place of the one to try first.
Negamax::Result Negamax::Choose(int ply, int depth, Window window,
                                std::optional<int> hint) {
  Frame& frame = frames_[ply];
  bool may_cut = !window.open && !IsDecisive(window.beta);
  if (!frame.state->must_capture()) {
    const Score lead = Evaluate(ply, /*open=*/false) - window.beta;
    const Score margin =
        kFutileMargin + (kFutileMarginPerDepthSquared * depth * depth);
    if (may_cut && depth <= kFutileDepth && lead >= Margin(margin, window.beta))
      return {window.beta + lead};
    may_cut &= lead >= 0;
    AskPolicy(ply);
  }
  if (!Visit()) return {0};
  if (hint && *hint < std::ssize(frame.choices))
    frame.choices[*hint].hinted = true;

  if (may_cut && depth >= kProbCutDepth) {
    const Score margin = Margin(kProbCutMargin * depth, window.beta);
    const Window raised = Window::Above(window.alpha + margin);
    Result shallow = SearchInOrder(ply, depth * 2 / 5, raised);
    if (shallow.score >= raised.beta) {
      if (!IsWin(shallow.score)) shallow.score -= margin;
      return shallow;
    }
  }
  return SearchInOrder(ply, depth, window);
}

// Principal variation search. No move is left out, so every proof holds.
Negamax::Result Negamax::SearchInOrder(int ply, int depth, Window window) {
  const std::span<Choice> choices = frames_[ply].choices;
  const bool quiet = !frames_[ply].state->must_capture();
  const auto rank = [](const Choice& choice) {
    return std::pair(choice.hinted, choice.logit);
  };
  Result best = {-kInfiniteScore};
  for (size_t i = 0; i < choices.size() && !called_off_; ++i) {
    std::swap(choices[i],
              *std::ranges::max_element(choices.subspan(i), {}, rank));
    const Choice& choice = choices[i];
    Score score = kInfiniteScore;
    if (i > 0) {
      const float reduction =
          quiet ? Reduction(choice.logit, i, depth, window.open) : 0;
      score = Scout(choice.move, ply, depth, reduction, window.alpha);
    }
    if (i == 0 || (window.open && score > window.alpha)) {
      leaf_positions_ = 0;
      score = SearchAfter(choice.move, ply, depth - 1, window);
    }
    best.score = std::max(best.score, score);
    if (score <= window.alpha) continue;
    best.place = choice.place;
    if (score >= window.beta) break;
    window.alpha = score;
    Extend(ply, choice.move, /*forced=*/false);
  }
  return best;
}

// Whether a move beats alpha. Only one that seems to gets the full depth.
Score Negamax::Scout(Move move, int ply, int depth, float reduction,
                     Score alpha) {
  const int plies = std::clamp(static_cast<int>(reduction), 0, depth - 1);
  const Window window = Window::Above(alpha);
  leaf_positions_ = 0;
  const Score score = SearchAfter(move, ply, depth - 1 - plies, window);
  if (plies == 0 || score <= alpha) return score;
  return SearchAfter(move, ply, depth - 1, window);
}

Score Negamax::Evaluate(int ply, bool open) {
  Frame& frame = frames_[ply];
  const Turn side = frame.state->viewer();
  frame.state->Encode(points_, globals_);
  std::array<float, 3> logits = {};
  evaluator_->Evaluate(side == Turn::kFirst ? 0 : 1, points_, globals_, logits);
  ++evaluations_;
  // Against a draw's. The limit, which also takes the place of a NaN, keeps the
  // score within kLargestEstimate.
  const auto odds = [&](Ending ending) {
    constexpr float kLargestLogit = 19;
    return std::exp(std::min(kLargestLogit, logits[ending] - logits[kDrawn]));
  };
  const float won = odds(kWon);
  const float lost = odds(kLost);
  if (open) {
    const float drawn = 1 / (won + 1 + lost);
    frame.best.moves.clear();
    frame.best.outcome = OutcomeFor(
        side, {.chances = {won * drawn, drawn, lost * drawn}}, *game_);
    frame.best.exact = false;
  }
  return static_cast<Score>(kScorePerUnit / 2.0F *
                            std::log(((2 * won) + 1) / ((2 * lost) + 1)));
}

void Negamax::List(int ply, std::span<const Move> moves) {
  std::vector<Choice>& choices = frames_[ply].choices;
  choices.clear();
  for (const Move move : moves)
    choices.push_back({move, static_cast<int>(choices.size())});
}

// The position must be the last that was evaluated.
void Negamax::AskPolicy(int ply) {
  Frame& frame = frames_[ply];
  float highest = std::numeric_limits<float>::lowest();
  for (Choice& choice : frame.choices) {
    choice.logit =
        evaluator_->PolicyLogit(frame.state->PolicyIndex(choice.move));
    highest = std::max(highest, choice.logit);
  }
  constexpr float kLowestLogit = -30;
  for (Choice& choice : frame.choices)
    choice.logit = std::max(kLowestLogit, choice.logit - highest);
}

void Negamax::Extend(int ply, Move move, bool forced) {
  Variation& best = frames_[ply].best;
  const Variation& rest = frames_[ply + 1].best;
  best.moves.assign(1, move);
  best.moves.insert(best.moves.end(), rest.moves.begin(), rest.moves.end());
  best.outcome = rest.outcome;
  best.exact = forced && rest.exact;
}

bool Negamax::Visit() {
  if (allowed_ == 0 && !called_off_) allowed_ = allowance_();
  called_off_ = allowed_ == 0;
  if (called_off_) return false;
  --allowed_;
  ++visits_;
  return true;
}

}  // namespace spar::search
