#include "cli/play/opponent.h"

#include <utility>

#include "base/random.h"
#include "base/status_macros.h"
#include "engine/gtp/go_engine.h"

namespace spar {
namespace {

class RankingOpponent final : public HouseOpponent {
 public:
  RankingOpponent(Analyst analyst, uint64_t seed)
      : analyst_(std::move(analyst)), seed_(seed) {
    analyst_.top = analyst_.game->for_points() ? 1 : kCandidates;
  }

  absl::StatusOr<std::optional<Move>> Reply(
      const State& state, std::span<const Move> moves) override {
    SPAR_ASSIGN_OR_RETURN(const Ranking ranking, RankMoves(analyst_, state));
    return ChooseVaried(*analyst_.game, ranking, moves.size(),
                        DeriveSeed(seed_, ++replies_));
  }

  absl::StatusOr<Count> Settle(std::span<const Move> /*moves*/) override {
    return absl::InternalError("only Go is settled by a count");
  }

 private:
  static constexpr int kCandidates = 5;

  Analyst analyst_;
  uint64_t seed_;
  uint64_t replies_ = 0;
};

// Passes once all is settled, and has the dead stones lifted, as people do.
class GoOpponent final : public HouseOpponent {
 public:
  GoOpponent(const go::Rules& rules, std::unique_ptr<GoEngine> engine)
      : rules_(rules), engine_(std::move(engine)) {}

  absl::StatusOr<std::optional<Move>> Reply(
      const State& /*state*/, std::span<const Move> moves) override {
    SPAR_RETURN_IF_ERROR(Follow(moves));
    return engine_->Generate(engine_->game().mover, GoPhase::kPlay);
  }

  absl::StatusOr<Count> Settle(std::span<const Move> moves) override {
    SPAR_RETURN_IF_ERROR(Follow(moves));
    SPAR_ASSIGN_OR_RETURN(const go::Verdict verdict, engine_->Judge());
    return Count{verdict.count.score, verdict.dead};
  }

 private:
  absl::Status Follow(std::span<const Move> moves) {
    GoGame game = GoGame::Start(rules_);
    game.friendly_pass = true;
    const auto position = go::Position::Start(rules_);
    for (const Move move : moves) {
      game.Add(position->mover(), move);
      position->Play(move);
    }
    game.mover = position->mover();
    return engine_->SetGame(std::move(game));
  }

  go::Rules rules_;
  std::unique_ptr<GoEngine> engine_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<HouseOpponent>> HouseOpponent::Create(
    const Analyst& analyst, int threads, uint64_t seed) {
  const std::unique_ptr<State> start = analyst.game->Start();
  const auto* board = dynamic_cast<const go::Position*>(start.get());
  if (board == nullptr) return std::make_unique<RankingOpponent>(analyst, seed);

  GoEngineOptions options = {.limits = analyst.limits,
                             .search = {.threads = threads, .seed = seed}};
  // Whoever gives a handicap begins far behind, and waits for mistakes.
  if (board->rules().handicap > 0) options.resign_below = 0;
  const auto load = [network = analyst.network](const Game& /*game*/) {
    return network;
  };
  SPAR_ASSIGN_OR_RETURN(
      auto engine,
      GoEngine::Create(GoGame::Start(board->rules()), load, options));
  return std::make_unique<GoOpponent>(board->rules(), std::move(engine));
}

}  // namespace spar
