#include "engine/players/network_player.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/time/clock.h"
#include "base/status.h"
#include "engine/gtp/go_choice.h"
#include "engine/gtp/go_judge.h"
#include "engine/players/expectimax_player.h"
#include "search/leaf_batch.h"
#include "search/puct.h"

namespace spar::engine {
namespace {

class NetworkTeam : public Team {
 public:
  NetworkTeam(std::shared_ptr<const Game> game, const net::Network& network,
              const SearchLimits& limits)
      : game_(std::move(game)),
        network_(network),
        limits_(limits),
        batch_(game_, network) {}

  std::unique_ptr<Seat> NewSeat() override {
    return std::make_unique<NetworkSeat>(*this);
  }

  absl::Status Submit() override { return batch_.Submit(); }

  absl::Status Collect() override {
    SPAR_RETURN_IF_ERROR(batch_.Collect());
    for (search::PuctSearch* search : waiting_) search->BackUp(batch_);
    waiting_.clear();
    return absl::OkStatus();
  }

 private:
  class NetworkSeat : public Seat {
   public:
    explicit NetworkSeat(NetworkTeam& team)
        : team_(team), search_(team.game_, {}, 0) {}

    absl::Status Begin(const GameTerms& terms) override {
      search_ = search::PuctSearch(team_.game_, {}, terms.seed);
      if (terms.set_up != nullptr) search_.Reset(*terms.set_up);
      clock_ = terms.clock;
      limits_ = team_.limits_;
      adjudicated_ = terms.adjudicated;
      disputed_ = false;
      shortlist_.reset();
      // A game with a clock has the team to itself, so nothing is queued.
      return clock_ ? team_.batch_.WarmUp() : absl::OkStatus();
    }

    void SetTimeLeft(absl::Duration left) override {
      limits_.time =
          std::min(team_.limits_.time, clock_->Allowance(*team_.game_, left));
    }

    void Observe(const State& state, Move move) override {
      if (std::exchange(shortlist_, std::nullopt)) search_.Reset(state);
      search_.Advance(move);
    }

    void Dispute(const State& state) override {
      disputed_ = true;
      search_.Reset(state);
    }

    absl::StatusOr<std::optional<Decision>> Think(const State& state) override {
      if (!start_) start_ = absl::Now();
      if (ContinueSearch(search_, team_.batch_, limits_, *start_)) {
        team_.waiting_.push_back(&search_);
        return std::nullopt;
      }
      if (shortlist_) return Decide(shortlist_->MoveOf(search_));
      const std::optional<GoReferee> referee = RefereeOf(state);
      if (!referee) return Decide(search_.BestMove());
      // Between our own players the clean-up mends what a glance gets wrong.
      SPAR_ASSIGN_OR_RETURN(
          Shortlist list,
          ReviewGoMove(search_, *referee, team_.stone_judge(), [this] {
            return adjudicated_ && absl::Now() - *start_ < limits_.time;
          }));
      if (list.moves.size() == 1) return Decide(list.moves.front());
      search_.Reset(state, list.Filter());
      shortlist_ = std::move(list);
      return std::nullopt;
    }

   private:
    // Nothing where the game is counted just as the search expects.
    std::optional<GoReferee> RefereeOf(const State& state) const {
      using enum GoReferee::Lifting;
      const auto* position = dynamic_cast<const go::Position*>(&state);
      if (position == nullptr) return std::nullopt;
      if (disputed_) return GoReferee{kDisputed};
      if (position->stones_cost()) return GoReferee{kAlways, position};
      if (adjudicated_) return GoReferee{kPerhaps};
      return std::nullopt;
    }

    Decision Decide(Move move) {
      start_.reset();
      return {.move = move};
    }

    NetworkTeam& team_;
    search::PuctSearch search_;
    std::optional<MatchClock> clock_;
    SearchLimits limits_;
    bool adjudicated_ = false;
    bool disputed_ = false;
    std::optional<absl::Time> start_;     // Of the search in progress.
    std::optional<Shortlist> shortlist_;  // To which that keeps.
  };

  StoneJudge& stone_judge() {
    if (!stone_judge_) stone_judge_.emplace(game_, network_);
    return *stone_judge_;
  }

  std::shared_ptr<const Game> game_;
  const net::Network& network_;
  SearchLimits limits_;
  search::LeafBatch batch_;
  std::optional<StoneJudge> stone_judge_;
  std::vector<search::PuctSearch*> waiting_;  // For the batch.
};

class NetworkPlayer : public Player {
 public:
  NetworkPlayer(std::string name, std::shared_ptr<const Game> game,
                std::shared_ptr<const net::Network> network,
                const SearchLimits& limits)
      : name_(std::move(name)),
        game_(std::move(game)),
        network_(std::move(network)),
        limits_(limits) {}

  std::string name() const override { return name_; }
  bool needs_own_core() const override { return limits_.timed(); }
  std::unique_ptr<Adjudicator> NewAdjudicator() const override {
    return game_->family() == "go" ? NewGoAdjudicator(game_, network_)
                                   : nullptr;
  }

  std::unique_ptr<Team> NewTeam(std::stop_token /*stop*/) const override {
    return std::make_unique<NetworkTeam>(game_, *network_, limits_);
  }

 private:
  std::string name_;
  std::shared_ptr<const Game> game_;
  std::shared_ptr<const net::Network> network_;
  SearchLimits limits_;
};

}  // namespace

std::unique_ptr<Player> NewNetworkPlayer(
    std::string name, std::shared_ptr<const Game> game,
    std::shared_ptr<const net::Network> network, const SearchLimits& limits) {
  if (game->encoding().policy_size() == 0) {
    return NewExpectimaxPlayer(std::move(name), std::move(game),
                               std::move(network), limits);
  }
  return std::make_unique<NetworkPlayer>(std::move(name), std::move(game),
                                         std::move(network), limits);
}

}  // namespace spar::engine
