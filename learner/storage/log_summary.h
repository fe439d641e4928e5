#ifndef SPAR_LEARNER_STORAGE_LOG_SUMMARY_H_
#define SPAR_LEARNER_STORAGE_LOG_SUMMARY_H_

#include <cstdint>

#include "absl/status/status.h"
#include "learner/storage/segment.h"
#include "proto/storage.pb.h"

// Keeps a summary of the game log up to date, game by game.

namespace spar::learner {

struct GameTotals {
  int64_t games = 0;
  int64_t positions = 0;
  int64_t trainable_positions = 0;

  bool operator==(const GameTotals&) const = default;
};

GameTotals TotalsOf(const v1::LogSummary& summary);

// Whether the log lacks the game: its sequence number is above its actor's
// highest, or in a gap.
bool IsNewGame(const v1::GameRecord& game, const v1::LogSummary& summary);

void AddToSummary(const v1::GameRecord& game, v1::LogSummary& summary);

// Adds all its games. A power cut can lose a record and keep the next, so the
// numbers that an actor skips after damage become a gap, for a resend to fill.
absl::Status AddToSummary(const Segment& segment, v1::LogSummary& summary);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_LOG_SUMMARY_H_
