#include "engine/players/baselines.h"

#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace spar::engine {
namespace {

class InstantBot : public Bot {
 public:
  InstantBot(MoveRule rule, std::stop_token stop)
      : rule_(std::move(rule)), stop_(std::move(stop)) {}

  absl::Status Begin(const GameTerms& terms) override {
    random_ = Random(terms.seed);
    return absl::OkStatus();
  }
  void Observe(const State& /*state*/, Move /*move*/) override {}
  absl::StatusOr<std::optional<Decision>> Think(const State& state) override {
    const Move move = rule_(state, random_, stop_);
    if (stop_.stop_requested()) return absl::CancelledError("stopped");
    return Decision{.move = move};
  }

 private:
  MoveRule rule_;
  std::stop_token stop_;
  Random random_{0};
};

}  // namespace

std::unique_ptr<Player> NewInstantPlayer(std::string name, MoveRule rule) {
  return std::make_unique<UnbatchedPlayer>(
      std::move(name), [rule = std::move(rule)](const std::stop_token& stop) {
        return std::make_unique<InstantBot>(rule, stop);
      });
}

std::unique_ptr<Player> NewRandomPlayer(const Game& game, std::string name) {
  const int most = game.max_legal_moves();
  return NewInstantPlayer(
      std::move(name),
      [most](const State& state, Random& random, const std::stop_token&) {
        std::vector<Move> room(most);
        const std::span<const Move> moves = state.PlausibleMoves(room);
        return moves[random.Below(static_cast<int>(moves.size()))];
      });
}

}  // namespace spar::engine
