#include "engine/random_player.h"

#include <span>
#include <vector>

#include "base/random.h"

namespace spar {
namespace {

class RandomSeat : public Seat {
 public:
  explicit RandomSeat(int max_legal_moves) : room_(max_legal_moves) {}

  absl::Status NewGame(uint64_t seed) override {
    random_ = Random(seed);
    return absl::OkStatus();
  }

  void Observe(const State& /*state*/, Move /*move*/) override {}

  absl::StatusOr<std::optional<Decision>> Think(const State& state) override {
    const std::span<const Move> moves = state.PlausibleMoves(room_);
    const int choice = random_.Below(static_cast<int>(moves.size()));
    return Decision{.move = moves[choice]};
  }

 private:
  std::vector<Move> room_;
  Random random_{0};
};

class RandomTeam : public Team {
 public:
  explicit RandomTeam(int max_legal_moves)
      : max_legal_moves_(max_legal_moves) {}

  std::unique_ptr<Seat> NewSeat() override {
    return std::make_unique<RandomSeat>(max_legal_moves_);
  }

 private:
  int max_legal_moves_;
};

class RandomPlayer : public Player {
 public:
  explicit RandomPlayer(const Game& game)
      : max_legal_moves_(game.max_legal_moves()) {}

  std::string name() const override { return "random"; }

  std::unique_ptr<Team> NewTeam(std::stop_token /*stop*/) const override {
    return std::make_unique<RandomTeam>(max_legal_moves_);
  }

 private:
  int max_legal_moves_;
};

}  // namespace

std::unique_ptr<Player> NewRandomPlayer(const Game& game) {
  return std::make_unique<RandomPlayer>(game);
}

}  // namespace spar
