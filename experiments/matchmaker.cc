#include "experiments/matchmaker.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "base/status.h"
#include "base/task_group.h"
#include "engine/players/network_player.h"
#include "evaluator/match/record_file.h"
#include "games/endgame_tables.h"
#include "games/registry.h"
#include "net/model/model_file.h"
#include "rating/closeness.h"

namespace spar::experiments {
namespace {

constexpr int kMostPairsInBout = 16;
constexpr int kNoRun = -1;
constexpr double kLeastGap = 100;

// Hands out bouts to threads that play them. Thread-safe.
class Matchmaker {
 public:
  Matchmaker(std::shared_ptr<const Game> game, const RunGroups& runs,
             std::span<const ComparedAnchor> anchors,
             const PlayOptions& options, ResultLog& results);

  absl::Status PlayBouts(const std::stop_token& stop);
  int64_t games_played() const { return games_played_; }

 private:
  struct Entrant {
    int run;
    int64_t pairs_needed;
    Path file;
    evaluator::Anchor player;  // A network's is loaded when it first plays.
  };
  using Bout = std::array<int, 2>;

  std::optional<Bout> ChooseBout() const;
  std::optional<Bout> MissingLink() const;
  int OpponentFor(int player) const;
  double ShareDone(int player) const;
  absl::StatusOr<std::optional<Bout>> BeginBout();
  absl::Status Load(Entrant& entrant) const;
  absl::StatusOr<std::vector<PairOutcome>> Play(
      const Bout& bout, const std::stop_token& stop) const;
  absl::Status EndBout(const Bout& bout, std::span<const PairOutcome> pairs);

  const std::shared_ptr<const Game> game_;
  const PlayOptions& options_;
  const int bout_pairs_;

  absl::Mutex mutex_;  // Guards the rest, but for players that are loaded.
  ResultLog& results_;
  std::vector<std::string> ids_;
  std::vector<Entrant> entrants_;
  // Between each two, with the bouts in progress.
  std::vector<std::vector<int64_t>> pairs_;
  int64_t games_played_ = 0;
};

Matchmaker::Matchmaker(std::shared_ptr<const Game> game, const RunGroups& runs,
                       std::span<const ComparedAnchor> anchors,
                       const PlayOptions& options, ResultLog& results)
    : game_(std::move(game)),
      options_(options),
      bout_pairs_(std::clamp(options.games / 4, 1, kMostPairsInBout)),
      results_(results) {
  const int pairs = (options.games + 1) / 2;
  int number = 0;
  for (const RunGroup& group : runs.groups) {
    for (const ComparedRun& run : group.runs) {
      for (const RunNetwork& network : run.networks) {
        // A copy of a run that has gone on shares its early networks.
        if (std::ranges::count(ids_, network.id) > 0) continue;
        ids_.push_back(network.id);
        const bool last = &network == &run.networks.back();
        entrants_.push_back(
            {number, last ? 2 * pairs : pairs, network.file, {}});
      }
      ++number;
    }
  }
  for (const ComparedAnchor& anchor : anchors) {
    if (std::ranges::count(ids_, anchor.id) > 0) continue;
    ids_.push_back(anchor.id);
    entrants_.push_back({kNoRun, pairs, {}, anchor.anchor});
  }
  for (const std::string& id : ids_) {
    std::vector<int64_t>& row = pairs_.emplace_back();
    for (const std::string& other : ids_)
      row.push_back(results.PairsPlayed(id, other));
  }
}

double Matchmaker::ShareDone(int player) const {
  return static_cast<double>(
             std::reduce(pairs_[player].begin(), pairs_[player].end())) /
         static_cast<double>(entrants_[player].pairs_needed);
}

// First along each run, and then from the first run to whatever is cut off.
std::optional<Matchmaker::Bout> Matchmaker::MissingLink() const {
  const int count = std::ssize(entrants_);
  std::vector<rating::Laplacian::Link> links;
  int hub = 0;
  for (int player = 1; player < count; ++player) {
    const int run = entrants_[player].run;
    if (run == 0) hub = player;
    if (run != kNoRun && run == entrants_[player - 1].run &&
        pairs_[player][player - 1] == 0)
      return Bout{player, player - 1};
    for (int other = 0; other < player; ++other) {
      if (pairs_[player][other] > 0) links.push_back({player, other});
    }
  }
  const rating::Laplacian graph(count, links);
  for (int player = count - 1; player > hub; --player) {
    if (graph.GroupOf(player) != graph.GroupOf(hub)) return Bout{player, hub};
  }
  return std::nullopt;
}

int Matchmaker::OpponentFor(int player) const {
  const auto gaps =
      rating::JointRatings(std::ssize(ids_), results_.Pairings(ids_))
          .RelativeTo(player);
  int best = player;
  double most_worth = -1;
  for (int other = 0; other < std::ssize(entrants_); ++other) {
    const bool is_anchor = entrants_[other].run == kNoRun;
    if (other == player || (is_anchor && entrants_[player].run == kNoRun))
      continue;
    double worth = rating::Closeness(gaps[other].value_or(rating::Rating()).elo,
                                     kLeastGap) /
                   static_cast<double>(bout_pairs_ + pairs_[player][other]);
    if (ShareDone(other) >= 1) worth /= 2;
    if (is_anchor) worth = 0;  // It may be slow, and finds its own games.
    if (worth <= most_worth) continue;
    most_worth = worth;
    best = other;
  }
  return best;
}

std::optional<Matchmaker::Bout> Matchmaker::ChooseBout() const {
  if (const std::optional<Bout> link = MissingLink()) return link;
  const int neediest =
      std::ranges::min(std::views::iota(0, static_cast<int>(entrants_.size())),
                       {}, [this](int player) { return ShareDone(player); });
  if (entrants_.size() == 1 || ShareDone(neediest) >= 1) return std::nullopt;
  return Bout{neediest, OpponentFor(neediest)};
}

absl::StatusOr<std::optional<Matchmaker::Bout>> Matchmaker::BeginBout() {
  const absl::MutexLock lock(mutex_);
  std::optional<Bout> bout = ChooseBout();
  if (!bout) return bout;
  auto& [player, opponent] = *bout;
  if (ids_[opponent] < ids_[player]) std::swap(player, opponent);
  pairs_[player][opponent] = pairs_[opponent][player] += bout_pairs_;
  for (const int side : *bout) SPAR_RETURN_IF_ERROR(Load(entrants_[side]));
  return bout;
}

absl::Status Matchmaker::Load(Entrant& entrant) const {
  if (entrant.player.player != nullptr) return absl::OkStatus();
  SPAR_ASSIGN_OR_RETURN(const net::Model model, net::LoadModel(entrant.file));
  if (model.encoding != game_->encoding())
    return BadInput(entrant.file.string(), " lacks the inputs of ",
                    game_->name());
  OpenEndgameTables(*game_);
  net::BackendOptions backend = options_.backend;
  backend.workload = {options_.threads, kMostPairsInBout};
  SPAR_ASSIGN_OR_RETURN(auto network,
                        net::LoadNetwork(model, model.encoding, backend));
  entrant.player.player = engine::NewNetworkPlayer(
      entrant.file, game_, std::move(network), {.visits = options_.visits});
  return absl::OkStatus();
}

absl::StatusOr<std::vector<PairOutcome>> Matchmaker::Play(
    const Bout& bout, const std::stop_token& stop) const {
  const evaluator::Anchor& player = entrants_[bout[0]].player;
  const evaluator::Anchor& opponent = entrants_[bout[1]].player;
  int begun = 0;
  const auto next_pair = [&]() -> std::optional<evaluator::PairId> {
    if (begun == bout_pairs_) return std::nullopt;
    return evaluator::PairId{.number = begun++};
  };
  std::vector<PairOutcome> pairs;
  absl::Status status;
  const auto keep = [&](const evaluator::PairReport& pair) {
    pairs.push_back({pair.PointsPerGame(*game_), pair.fingerprint()});
    for (const evaluator::GameReport& game : pair.games) {
      if (!game.transcript.forfeited) continue;
      status = absl::AbortedError("an anchor forfeits: " + game.forfeit_cause);
      begun = bout_pairs_;
    }
  };
  // A weak network would take its own dead stones for living.
  const evaluator::MatchOptions options = {
      .seed = evaluator::NewMatchSeed(),
      .adjudicator = (player.judge ? player : opponent).judge.get(),
      .players_judge = false};
  SPAR_RETURN_IF_ERROR(evaluator::PlayMatch(
      *game_, std::array{player.player.get(), opponent.player.get()}, options,
      {next_pair, keep}, stop));
  SPAR_RETURN_IF_ERROR(status);
  return pairs;
}

absl::Status Matchmaker::EndBout(const Bout& bout,
                                 std::span<const PairOutcome> pairs) {
  const absl::MutexLock lock(mutex_);
  SPAR_RETURN_IF_ERROR(results_.Add(ids_[bout[0]], ids_[bout[1]], pairs));
  games_played_ += 2 * std::ssize(pairs);
  double done = 0;
  for (int player = 0; player < std::ssize(entrants_); ++player)
    done += std::min(ShareDone(player), 1.0);
  options_.progress(done / static_cast<double>(entrants_.size()));
  return absl::OkStatus();
}

absl::Status Matchmaker::PlayBouts(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    SPAR_ASSIGN_OR_RETURN(const std::optional<Bout> bout, BeginBout());
    if (!bout) break;
    SPAR_ASSIGN_OR_RETURN(const auto pairs, Play(*bout, stop));
    // The first pairs to end are no fair sample.
    if (std::ssize(pairs) == bout_pairs_)
      SPAR_RETURN_IF_ERROR(EndBout(*bout, pairs));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<int64_t> PlayMissingGames(
    const RunGroups& runs, std::span<const ComparedAnchor> anchors,
    const PlayOptions& options, ResultLog& results,
    const std::stop_token& stop) {
  SPAR_ASSIGN_OR_RETURN(auto game, MakeGame(runs.game));
  Matchmaker matchmaker(std::move(game), runs, anchors, options, results);
  const std::vector<Task> threads(
      options.threads, std::bind_front(&Matchmaker::PlayBouts, &matchmaker));
  SPAR_RETURN_IF_ERROR(RunTogether(threads, stop));
  return matchmaker.games_played();
}

}  // namespace spar::experiments
