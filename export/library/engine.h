#ifndef SPAR_EXPORT_LIBRARY_ENGINE_H_
#define SPAR_EXPORT_LIBRARY_ENGINE_H_

#include <memory>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "export/library/include/spar.h"
#include "export/library/report.h"
#include "games/game.h"
#include "net/backends/backend.h"
#include "search/leaf_batch.h"

namespace spar::exports::capi {

// What the bare network makes of positions. For one thread.
class RawEvaluator {
 public:
  RawEvaluator(std::shared_ptr<const Game> game, const net::Network& network);

  // Fills in one empty report for each position.
  absl::Status Evaluate(std::span<const spar_position* const> positions,
                        std::span<Report> reports);

 private:
  // These list the choices and return the slots, and then read those slots.
  std::vector<int> Queue(const State& state, Report& report);
  void Read(const State& state, std::span<const int> slots,
            Report& report) const;

  void ReadPolicy(const State& state, int slot, Report& report) const;
  void ReadPlays(const State& state, std::span<const int> slots,
                 Report& report) const;
  void ReadResult(const State& state, Report& report) const;
  bool ScoresPlays(const State& state) const;

  std::shared_ptr<const Game> game_;
  search::LeafBatch batch_;
  std::vector<Move> room_;
};

}  // namespace spar::exports::capi

#endif  // SPAR_EXPORT_LIBRARY_ENGINE_H_
