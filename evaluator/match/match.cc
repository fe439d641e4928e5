#include "evaluator/match/match.h"

#include <thread>
#include <utility>
#include <vector>

#include "evaluator/match/match_worker.h"
#include "evaluator/match/pairing_queue.h"

namespace spar::evaluator {

absl::Status PlayMatch(const Game& game, const engine::Player& player,
                       const engine::Player& opponent,
                       const MatchOptions& options,
                       const MatchCallbacks& callbacks,
                       const std::stop_token& stop) {
  const auto next_pair = [&]() -> std::optional<PairId> {
    const std::optional<int64_t> number = callbacks.next_pair();
    if (!number) return std::nullopt;
    return PairId{.number = *number};
  };
  const std::array players = {&player, &opponent};
  return PlayTournament(game, players, options, {next_pair, callbacks.on_pair},
                        stop);
}

absl::Status PlayTournament(const Game& game,
                            std::span<const engine::Player* const> players,
                            const MatchOptions& options,
                            const TournamentCallbacks& callbacks,
                            const std::stop_token& stop) {
  std::stop_source halt;
  const std::stop_callback relay(stop, [&] { halt.request_stop(); });
  PairingQueue pairings(callbacks, halt.get_token());
  absl::Status failure;  // Written only by the thread that causes the halt.
  const auto play = [&] {
    MatchWorker worker(game, players, options, halt.get_token());
    absl::Status status = worker.Run(pairings);
    if (!status.ok() && halt.request_stop()) failure = std::move(status);
  };

  std::vector<std::jthread> threads;
  for (int i = 1; i < options.threads; ++i) threads.emplace_back(play);
  play();
  threads.clear();
  return failure;
}

}  // namespace spar::evaluator
