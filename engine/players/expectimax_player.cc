#include "engine/players/expectimax_player.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/time/clock.h"
#include "base/status.h"

namespace spar::engine {
namespace {

// The plays of one position fill a batch, so a seat never waits for others.
class ExpectimaxTeam : public Team {
 public:
  ExpectimaxTeam(std::shared_ptr<const Game> game, const net::Network& network,
                 const SearchLimits& limits, std::stop_token stop)
      : game_(std::move(game)),
        search_(game_, network),
        limits_(limits),
        stop_(std::move(stop)) {}

  std::unique_ptr<Seat> NewSeat() override {
    return std::make_unique<ExpectimaxSeat>(*this);
  }

 private:
  class ExpectimaxSeat : public Seat {
   public:
    explicit ExpectimaxSeat(ExpectimaxTeam& team) : team_(team) {}

    absl::Status Begin(const GameTerms& terms) override {
      clock_ = terms.clock;
      limits_ = team_.limits_;
      return absl::OkStatus();
    }
    void SetTimeLeft(absl::Duration left) override {
      limits_.time =
          std::min(team_.limits_.time, clock_->Allowance(*team_.game_, left));
    }
    void Observe(const State& /*state*/, Move /*move*/) override {}
    absl::StatusOr<std::optional<Decision>> Think(const State& state) override {
      search::ExpectimaxLimits limits = ExpectimaxLimitsOf(limits_);
      limits.stop = team_.stop_;
      limits.value_matters = false;
      SPAR_ASSIGN_OR_RETURN(const std::vector<search::RankedPlay> plays,
                            team_.search_.Rank(state, limits));
      if (team_.stop_.stop_requested()) return absl::CancelledError("stopped");
      return Decision{.move = plays.front().move};
    }

   private:
    ExpectimaxTeam& team_;
    std::optional<MatchClock> clock_;
    SearchLimits limits_;
  };

  std::shared_ptr<const Game> game_;
  search::Expectimax search_;
  SearchLimits limits_;
  std::stop_token stop_;
};

class ExpectimaxPlayer : public Player {
 public:
  ExpectimaxPlayer(std::string name, std::shared_ptr<const Game> game,
                   std::shared_ptr<const net::Network> network,
                   const SearchLimits& limits)
      : name_(std::move(name)),
        game_(std::move(game)),
        network_(std::move(network)),
        limits_(limits) {}

  std::string name() const override { return name_; }
  bool needs_own_core() const override { return limits_.timed(); }
  const net::Network* luck_judge() const override { return network_.get(); }
  std::unique_ptr<Team> NewTeam(std::stop_token stop) const override {
    return std::make_unique<ExpectimaxTeam>(game_, *network_, limits_,
                                            std::move(stop));
  }

 private:
  std::string name_;
  std::shared_ptr<const Game> game_;
  std::shared_ptr<const net::Network> network_;
  SearchLimits limits_;
};

}  // namespace

search::ExpectimaxLimits ExpectimaxLimitsOf(const SearchLimits& limits) {
  return {.ply = limits.ply.value_or(search::ExpectimaxLimits::kMaxPly),
          .visits = limits.visits,
          .deadline = absl::Now() + limits.time};
}

std::unique_ptr<Player> NewExpectimaxPlayer(
    std::string name, std::shared_ptr<const Game> game,
    std::shared_ptr<const net::Network> network, const SearchLimits& limits) {
  return std::make_unique<ExpectimaxPlayer>(std::move(name), std::move(game),
                                            std::move(network), limits);
}

}  // namespace spar::engine
