#include "engine/players/network_player.h"

#include <optional>
#include <utility>

#include "base/status.h"
#include "engine/gtp/go_choice.h"
#include "engine/gtp/go_judge.h"
#include "search/searcher.h"

namespace spar::engine {
namespace {

class NetworkBotGroup : public BotGroup {
 public:
  NetworkBotGroup(std::shared_ptr<const Game> game, const net::Network& network,
                  search::SearchLimits limits)
      : game_(std::move(game)),
        network_(network),
        limits_(std::move(limits)),
        searcher_(game_, network) {}

  std::unique_ptr<Bot> NewBot() override {
    return std::make_unique<NetworkBot>(*this);
  }
  absl::Status Submit() override { return searcher_.Submit(); }
  absl::Status Collect() override { return searcher_.Collect(); }

 private:
  class NetworkBot : public Bot {
   public:
    explicit NetworkBot(NetworkBotGroup& group)
        : group_(group), searcher_(group.searcher_.Sibling(/*seed=*/0)) {}

    absl::Status Begin(const GameTerms& terms) override {
      searcher_ = group_.searcher_.Sibling(terms.seed);
      if (terms.set_up != nullptr) searcher_.Reset(*terms.set_up);
      clock_ = terms.clock;
      limits_ = group_.limits_;
      adjudicated_ = terms.adjudicated;
      disputed_ = thinking_ = false;
      shortlist_.reset();
      // A game with a clock has the group to itself, so nothing is queued.
      return clock_ ? searcher_.WarmUp() : absl::OkStatus();
    }

    void SetTimeLeft(absl::Duration left) override {
      limits_.clock = BudgetInMatch(*clock_, *group_.game_, left);
    }

    void Observe(const State& state, Move move) override {
      if (std::exchange(shortlist_, std::nullopt)) searcher_.Reset(state);
      searcher_.Advance(move);
    }

    void Dispute(const State& state) override {
      disputed_ = true;
      searcher_.Reset(state);
    }

    absl::StatusOr<std::optional<Decision>> Think(const State& state) override {
      if (!std::exchange(thinking_, true)) searcher_.Start(limits_);
      SPAR_ASSIGN_OR_RETURN(const bool queued, searcher_.Step());
      if (queued) return std::nullopt;
      if (limits_.stop.stop_requested()) return absl::CancelledError("stopped");
      if (shortlist_) return Decide(shortlist_->MoveOf(searcher_));
      const std::optional<GoReferee> referee =
          RefereeOfMatch(state, adjudicated_, disputed_);
      if (!referee) return Decide(searcher_.BestMove());
      // Between our own players the clean-up mends what a glance gets wrong.
      SPAR_ASSIGN_OR_RETURN(
          Shortlist list,
          ReviewGoMove(searcher_, *referee, group_.stone_judge(),
                       [this] { return adjudicated_ && searcher_.HasTime(); }));
      if (list.moves.size() == 1) return Decide(list.moves.front());
      searcher_.Reset(state, list.Filter());
      shortlist_ = std::move(list);
      return std::nullopt;
    }

   private:
    Decision Decide(Move move) {
      thinking_ = false;
      return {.move = move};
    }

    NetworkBotGroup& group_;
    search::Searcher searcher_;
    std::optional<MatchClock> clock_;
    search::SearchLimits limits_;
    bool adjudicated_ = false;
    bool disputed_ = false;
    bool thinking_ = false;
    std::optional<Shortlist> shortlist_;  // To which the search keeps.
  };

  StoneJudge& stone_judge() {
    if (!stone_judge_) stone_judge_.emplace(game_, network_);
    return *stone_judge_;
  }

  std::shared_ptr<const Game> game_;
  const net::Network& network_;
  search::SearchLimits limits_;
  search::Searcher searcher_;  // Each bot has a sibling of it.
  std::optional<StoneJudge> stone_judge_;
};

class NetworkPlayer : public Player {
 public:
  NetworkPlayer(std::string name, std::shared_ptr<const Game> game,
                std::shared_ptr<const net::Network> network,
                search::SearchLimits limits)
      : name_(std::move(name)),
        game_(std::move(game)),
        network_(std::move(network)),
        limits_(std::move(limits)) {}

  std::string name() const override { return name_; }
  bool needs_own_core() const override { return limits_.timed(); }
  std::unique_ptr<Adjudicator> NewAdjudicator() const override {
    return game_->family() == "go" ? NewGoAdjudicator(game_, network_)
                                   : nullptr;
  }
  const net::Network* luck_judge() const override {
    return search::HasDice(*game_) ? network_.get() : nullptr;
  }

  std::unique_ptr<BotGroup> NewBotGroup(std::stop_token stop) const override {
    search::SearchLimits limits = limits_;
    limits.stop = std::move(stop);
    limits.value_matters = false;
    return std::make_unique<NetworkBotGroup>(game_, *network_,
                                             std::move(limits));
  }

 private:
  std::string name_;
  std::shared_ptr<const Game> game_;
  std::shared_ptr<const net::Network> network_;
  search::SearchLimits limits_;
};

}  // namespace

std::unique_ptr<Player> NewNetworkPlayer(
    std::string name, std::shared_ptr<const Game> game,
    std::shared_ptr<const net::Network> network,
    const search::SearchLimits& limits) {
  return std::make_unique<NetworkPlayer>(std::move(name), std::move(game),
                                         std::move(network), limits);
}

}  // namespace spar::engine
