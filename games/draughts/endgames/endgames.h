#ifndef SPAR_GAMES_DRAUGHTS_ENDGAMES_ENDGAMES_H_
#define SPAR_GAMES_DRAUGHTS_ENDGAMES_ENDGAMES_H_

#include <array>
#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "games/draughts/endgames/table.h"
#include "games/endgame_tables.h"

namespace spar::draughts {

// The tables of one kind of draughts. Thread-safe.
class Endgames final : public EndgameTables {
 public:
  // Those that every Position consults. `rules` is one of kAllRules.
  static Endgames& Of(const Rules& rules);

  explicit Endgames(const Rules& rules) : rules_(rules) {}

  Sizes sizes() const override;
  absl::Status Open(const TableJob& job) override;

  // Nothing if no open table has the board.
  std::optional<Entry> Probe(const Board& board) const;

 private:
  // For a side's men or its kings: none, or up to kMaxTablePieces - 1.
  static constexpr size_t kCounts = kMaxTablePieces;

  static size_t SlotOf(const Material& material);
  void MapFiles(const Path& folder) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool HasIntact(const Material& material) const;
  absl::Status Keep(const Material& material, std::unique_ptr<Table> table,
                    const Path& folder) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Use(const Material& material, std::unique_ptr<Table> table)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const Rules& rules_;
  std::array<std::atomic<const Table*>, kCounts * kCounts * kCounts * kCounts>
      tables_ = {};
  absl::Mutex mutex_;
  // A table that was replaced stays too, as a probe may still be reading it.
  std::vector<std::unique_ptr<Table>> owned_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_ENDGAMES_ENDGAMES_H_
