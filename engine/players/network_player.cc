#include "engine/players/network_player.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/status.h"
#include "engine/registry.h"

namespace spar::engine {
namespace {

class NetworkBotGroup : public BotGroup {
 public:
  NetworkBotGroup(std::shared_ptr<const Game> game, const net::Network& network,
                  search::SearchLimits limits, const search::PuctOptions& puct)
      : game_(std::move(game)),
        limits_(std::move(limits)),
        searcher_(game_, network, {.puct = puct}) {
    if (const auto new_reviewer = EngineModuleOf(*game_).new_reviewer)
      review_ = new_reviewer(game_, network);
  }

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
      if (!group_.review_) return Decide(searcher_.BestMove());
      SPAR_ASSIGN_OR_RETURN(Shortlist list,
                            group_.review_(searcher_, adjudicated_, disputed_));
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

  std::shared_ptr<const Game> game_;
  search::SearchLimits limits_;
  search::Searcher searcher_;  // Each bot has a sibling of it.
  MoveReviewer review_;        // Null in most games.
};

class NetworkPlayer : public Player {
 public:
  NetworkPlayer(std::string name, std::shared_ptr<const Game> game,
                std::shared_ptr<const net::Network> network,
                search::SearchLimits limits, const search::PuctOptions& puct)
      : name_(std::move(name)),
        game_(std::move(game)),
        network_(std::move(network)),
        limits_(std::move(limits)),
        puct_(puct) {}

  std::string name() const override { return name_; }
  bool needs_own_core() const override { return limits_.timed(); }
  std::unique_ptr<Adjudicator> NewAdjudicator() const override {
    const auto make = EngineModuleOf(*game_).new_adjudicator;
    return make != nullptr ? make(game_, network_) : nullptr;
  }
  const net::Network* luck_judge() const override {
    return search::HasDice(*game_) ? network_.get() : nullptr;
  }

  std::unique_ptr<BotGroup> NewBotGroup(std::stop_token stop) const override {
    search::SearchLimits limits = limits_;
    limits.stop = std::move(stop);
    limits.value_matters = false;
    return std::make_unique<NetworkBotGroup>(game_, *network_,
                                             std::move(limits), puct_);
  }

 private:
  std::string name_;
  std::shared_ptr<const Game> game_;
  std::shared_ptr<const net::Network> network_;
  search::SearchLimits limits_;
  search::PuctOptions puct_;
};

}  // namespace

search::MoveFilter Shortlist::Filter() const {
  return [moves = moves](Turn, int ply, Move move) {
    return ply > 0 || std::ranges::count(moves, move) > 0;
  };
}

Move Shortlist::MoveOf(const search::Searcher& search) const {
  if (winning_pass && search.Moves().front().outcome.chances[0] < 0.5F)
    return *winning_pass;
  return search.BestMove();
}

std::unique_ptr<Player> NewNetworkPlayer(
    std::string name, std::shared_ptr<const Game> game,
    std::shared_ptr<const net::Network> network,
    const search::SearchLimits& limits, const search::PuctOptions& puct) {
  return std::make_unique<NetworkPlayer>(std::move(name), std::move(game),
                                         std::move(network), limits, puct);
}

}  // namespace spar::engine
