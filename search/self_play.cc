#include "search/self_play.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/random.h"
#include "base/status.h"
#include "search/alpha_beta/alpha_beta_self_play.h"
#include "search/gumbel.h"
#include "search/leaf_batch.h"
#include "search/race_backup.h"

namespace spar::search {
namespace {

constexpr int kMovesToDecide = 3;

std::unique_ptr<SelfPlaySearch> NewSearch(
    const std::shared_ptr<const Game>& game, const SelfPlayOptions& options,
    bool alpha_beta, uint64_t seed) {
  if (alpha_beta) return std::make_unique<AlphaBetaSelfPlay>(game, seed);
  if (options.alphazero)
    return std::make_unique<AlphaZeroSearch>(game, *options.alphazero, seed);
  return std::make_unique<GumbelSearch>(game, options.value_scale, seed);
}

}  // namespace

// One game after another, each move searched a leaf at a time.
class SelfPlay::GameSlot {
 public:
  GameSlot(const std::shared_ptr<const Game>& game,
           const SelfPlayOptions& options, bool alpha_beta, uint64_t seed)
      : game_(game),
        options_(options),
        random_(DeriveSeed(seed, 0)),
        search_(NewSearch(game, options, alpha_beta, DeriveSeed(seed, 1))),
        openings_(game, options.opening),
        rolls_(game->max_legal_moves()),
        race_(*game) {
    BeginGame();
  }

  // Plays on until the network is needed, handing over any game that ends.
  void QueueLeaf(LeafBatch& batch, std::vector<PlayedGame>& finished) {
    while (!search_->QueueLeaf(batch)) {
      PlayChosenMove();
      if (game_->encoding().policy_size() == 0) RollAsSample(batch);
      RollDice();
      if (search_->state().turn() == Turn::kOver) {
        finished.push_back(FinishGame());
        BeginGame();
      } else {
        BeginMove();
      }
    }
  }

  void BackUp(const LeafBatch& batch) {
    search_->BackUp(batch);
    race_.BackUp(batch);
  }

  void SetFullSearch(int simulations, int considered_moves) {
    options_.simulations = simulations;
    options_.considered_moves = considered_moves;
  }

 private:
  // A game that the dice end before anyone moves has nothing to teach.
  void BeginGame() {
    do {
      record_ = {};
      SetUpGame();
    } while (search_->state().turn() == Turn::kOver);
    BeginMove();
  }

  void SetUpGame() {
    opening_ = openings_.Next(random_);
    record_.odds = opening_.odds;
    const std::unique_ptr<State> start = *game_->StartWith(opening_.odds);
    for (const Move move : opening_.given) {
      start->Play(move);
      record_.moves.emplace_back().move = move;
    }
    search_->Reset(*start);
    decided_moves_ = 0;
    RollDice();
  }

  PlayedGame FinishGame() {
    std::vector<Move> moves(record_.moves.size());
    std::ranges::transform(record_.moves, moves.begin(), &PlayedMove::move);
    openings_.Finish(search_->state(), record_.odds, std::move(moves));
    return std::exchange(record_, {});
  }

  void BeginMove() {
    const bool opening = std::ssize(record_.moves) < opening_.length;
    const float full_share = decided_moves_ >= kMovesToDecide
                                 ? options_.decided_share
                                 : 1 - options_.cheap_share;
    full_search_ = !opening && random_.Uniform() < full_share;
    if (opening) {
      search_->Begin({.noise = options_.opening.temperature});
    } else if (full_search_) {
      search_->Begin({.simulations = options_.simulations,
                      .considered_moves = options_.considered_moves});
    } else {
      search_->Begin(
          {.simulations = options_.cheap_simulations,
           .considered_moves = std::max(options_.cheap_simulations / 2, 2),
           .noise = 0});
    }
  }

  void PlayChosenMove() {
    PlayedMove& played = record_.moves.emplace_back();
    played.move =
        opening_.ends_in_blunder && std::ssize(record_.moves) == opening_.length
            ? DrawBlunder(*game_, search_->state(), random_)
            : search_->ChosenMove();
    played.expected = search_->Expected();
    if (std::exchange(racing_, false))
      record_.moves.end()[-2].expected = race_.LessLuck(played.expected);
    if (full_search_ && game_->encoding().policy_size() > 0)
      played.policy = search_->PolicyTarget();
    if (played.expected.chances != Outcome().chances)
      decided_moves_ = IsDecided(played.expected) ? decided_moves_ + 1 : 0;
    search_->Advance(played.move);
  }

  // A draw, the middle outcome, must be as sure as a win would have to be.
  bool IsDecided(const Outcome& expected) const {
    const int outcomes = game_->encoding().outcomes;
    const float draw = outcomes % 2 == 1 ? expected.chances[outcomes / 2] : 0;
    return std::max(std::abs(game_->Value(expected)), (2 * draw) - 1) >
           options_.decided_value;
  }

  // A network without a policy learns from the position after each play, which
  // is the one before the roll.
  void RollAsSample(LeafBatch& batch) {
    const State& state = search_->state();
    if (state.turn() != Turn::kChance) return;
    const Move roll = spar::RollDice(state, rolls_, random_);
    const std::optional<Outcome> exact = state.ExactResult();
    record_.moves.push_back({roll, {{0, 1}}, exact.value_or(Outcome())});
    racing_ = !exact && state.racing();
    if (racing_) race_.Queue(state, roll, batch);
    search_->Advance(roll);
  }

  void RollDice() {
    while (search_->state().turn() == Turn::kChance) {
      const Move roll = spar::RollDice(search_->state(), rolls_, random_);
      record_.moves.emplace_back().move = roll;
      search_->Advance(roll);
    }
  }

  std::shared_ptr<const Game> game_;
  SelfPlayOptions options_;
  Random random_;
  std::unique_ptr<SelfPlaySearch> search_;
  Openings openings_;
  std::vector<Move> rolls_;
  RaceBackup race_;

  PlayedGame record_;
  Opening opening_;
  int decided_moves_ = 0;  // In a row.
  bool full_search_ = false;
  bool racing_ = false;  // The last roll awaits its expected outcome.
};

// The slots whose leaves make one batch.
struct SelfPlay::Group {
  LeafBatch batch;
  std::span<GameSlot> slots = {};
  bool submitted = false;
};

SelfPlay::SelfPlay(std::shared_ptr<const Game> game,
                   const SelfPlayOptions& options, const net::Network& network,
                   uint64_t seed)
    : game_(std::move(game)), options_(options) {
  groups_.push_back({LeafBatch(game_, network)});
  const bool alpha_beta = groups_.front().batch.evaluator() != nullptr;
  slots_.reserve(options.parallel_games);
  for (int i = 0; i < options.parallel_games; ++i)
    slots_.emplace_back(game_, options, alpha_beta, DeriveSeed(seed, i));
  FormGroups(network);
}

SelfPlay::~SelfPlay() = default;

void SelfPlay::FormGroups(const net::Network& network) {
  const size_t second = network.asynchronous() ? slots_.size() / 2 : 0;
  const size_t count = second > 0 ? 2 : 1;
  if (groups_.size() > count) groups_.pop_back();
  while (groups_.size() < count) groups_.push_back({LeafBatch(game_, network)});
  groups_[0].slots = std::span(slots_).first(slots_.size() - second);
  if (second > 0) groups_[1].slots = std::span(slots_).last(second);
  next_ = 0;
}

absl::Status SelfPlay::SetNetwork(const net::Network& network) {
  for (Group& group : groups_) {
    SPAR_RETURN_IF_ERROR(BackUp(group));
    group.batch.SetNetwork(network);
  }
  FormGroups(network);
  return absl::OkStatus();
}

void SelfPlay::SetSimulations(int simulations) {
  // As many as Gumbel search's authors considered, at any budget.
  constexpr int kMostConsidered = 16;
  const int usual = options_.considered_moves;
  const double growth = 1.0 * simulations / std::max(options_.simulations, 1);
  const int considered = std::clamp(static_cast<int>(usual * std::sqrt(growth)),
                                    usual, std::max(usual, kMostConsidered));
  for (GameSlot& slot : slots_) slot.SetFullSearch(simulations, considered);
}

absl::StatusOr<std::vector<PlayedGame>> SelfPlay::Step() {
  Group& group = groups_[next_];
  std::vector<PlayedGame> finished;
  const int64_t before = group.batch.evaluations();
  for (GameSlot& slot : group.slots) slot.QueueLeaf(group.batch, finished);
  SPAR_RETURN_IF_ERROR(group.batch.Submit());
  evaluations_ += group.batch.evaluations() - before;
  group.submitted = true;
  next_ = (next_ + 1) % groups_.size();
  SPAR_RETURN_IF_ERROR(BackUp(groups_[next_]));
  return finished;
}

absl::Status SelfPlay::BackUp(Group& group) {
  if (!std::exchange(group.submitted, false)) return absl::OkStatus();
  SPAR_RETURN_IF_ERROR(group.batch.Collect());
  for (GameSlot& slot : group.slots) slot.BackUp(group.batch);
  return absl::OkStatus();
}

}  // namespace spar::search
