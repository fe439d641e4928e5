#ifndef SPAR_EVALUATOR_MATCH_MATCH_WORKER_H_
#define SPAR_EVALUATOR_MATCH_MATCH_WORKER_H_

#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "absl/status/status.h"
#include "evaluator/match/game_runner.h"
#include "evaluator/match/match.h"
#include "evaluator/match/pairing_queue.h"
#include "search/expectimax.h"

namespace spar::evaluator {

// The games that one thread plays at once.
class MatchWorker {
 public:
  // All must outlive the worker.
  MatchWorker(const Game& game, std::span<const engine::Player* const> players,
              const MatchOptions& options, std::stop_token stop);

  absl::Status Run(PairingQueue& pairings);

 private:
  // What a player has on this thread.
  struct Contestant {
    const engine::Player* player = nullptr;
    std::unique_ptr<engine::Team> team;
    std::vector<std::unique_ptr<engine::Seat>> free_seats;
    std::unique_ptr<engine::Adjudicator> adjudicator;
    std::unique_ptr<search::Expectimax> luck_judge;

    Place TakePlace();
  };

  bool NeedsOwnCore(const Pairing& pairing) const;
  bool HasRoom() const;
  Judges JudgesOf(const PairId& pair) const;
  absl::Status StartGame(PairingQueue& pairings);
  absl::Status PlayRound();
  void ReportFinished(PairingQueue& pairings);

  const Game& game_;
  const MatchOptions& options_;
  const std::stop_token stop_;
  std::vector<Contestant> contestants_;
  std::vector<std::unique_ptr<GameRunner>> runners_;
  std::optional<Pairing> next_;  // It waits for the worker to empty.
};

}  // namespace spar::evaluator

#endif  // SPAR_EVALUATOR_MATCH_MATCH_WORKER_H_
