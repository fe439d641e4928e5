#include "export/library/searcher.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <span>
#include <vector>

#include "absl/time/clock.h"
#include "base/status.h"
#include "export/library/position.h"
#include "search/expectimax.h"
#include "search/puct.h"
#include "search/root_moves.h"
#include "search/searcher.h"

namespace spar::exports::capi {
namespace {

bool Continues(const History& later, const History& earlier) {
  return later.start == earlier.start &&
         std::ranges::mismatch(earlier.moves, later.moves).in1 ==
             earlier.moves.end();
}

class TreeSearcher final : public Searcher {
 public:
  TreeSearcher(const std::shared_ptr<const Game>& game,
               const net::Network& network, const spar_engine_options& options)
      : search_(game,
                {.search_forced = true,
                 .max_tree_bytes = static_cast<size_t>(options.tree_megabytes)
                                   << 20},
                options.seed),
        threads_(game, network, options.threads) {}

  absl::StatusOr<Report> Search(const spar_position& position,
                                const Bounds& bounds) override {
    const auto start = std::chrono::steady_clock::now();
    MoveRootTo(position);
    SPAR_RETURN_IF_ERROR(threads_.Run(search_, bounds.visits, [&] {
      const std::chrono::duration<double> spent =
          std::chrono::steady_clock::now() - start;
      return !bounds.stop.stop_requested() && spent.count() < bounds.seconds;
    }));
    return Describe();
  }

 private:
  void MoveRootTo(const spar_position& position) {
    const History& history = position.history;
    if (root_ && Continues(history, *root_)) {
      for (const Move move :
           std::span(history.moves).subspan(root_->moves.size()))
        search_.Advance(move);
    } else {
      search_.Reset(*position.state);
    }
    root_ = history;
  }

  Report Describe() const {
    const std::vector<search::RootMove> moves = search::RootMovesOf(search_);
    Report report;
    for (const search::RootMove& move : moves) {
      report.choices.push_back({move.move, move.prior, move.visits,
                                ValueOf(search_.tree().game(), move.outcome)});
    }
    // The root's own mean also counts the bad moves that were explored.
    report.value = report.choices.front().value;
    for (const search::RootMove::Step& step : moves.front().line)
      report.line.push_back(step.move);
    return report;
  }

  search::PuctSearch search_;
  search::SearchThreads threads_;
  std::optional<History> root_;
};

class DiceSearcher final : public Searcher {
 public:
  DiceSearcher(const std::shared_ptr<const Game>& game,
               const net::Network& network)
      : search_(game, network) {}

  absl::StatusOr<Report> Search(const spar_position& position,
                                const Bounds& bounds) override {
    const State& state = *position.state;
    const search::ExpectimaxLimits limits = {
        .ply = bounds.plies,
        .visits = bounds.visits,
        .deadline = absl::Now() + absl::Seconds(bounds.seconds),
        .stop = bounds.stop};
    SPAR_ASSIGN_OR_RETURN(const std::vector<search::RankedPlay> plays,
                          search_.Rank(state, limits));
    Report report;
    for (const search::RankedPlay& play : plays) {
      report.choices.push_back(
          {play.move, play.prior, static_cast<int32_t>(play.visits),
           ViewersValue(*position.game, state, play.outcome)});
    }
    report.value = report.choices.front().value;
    report.line.push_back(plays.front().move);
    return report;
  }

 private:
  search::Expectimax search_;
};

}  // namespace

std::unique_ptr<Searcher> Searcher::For(const std::shared_ptr<const Game>& game,
                                        const net::Network& network,
                                        const spar_engine_options& options) {
  if (game->encoding().policy_size() == 0)
    return std::make_unique<DiceSearcher>(game, network);
  return std::make_unique<TreeSearcher>(game, network, options);
}

}  // namespace spar::exports::capi
