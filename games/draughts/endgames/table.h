#ifndef SPAR_GAMES_DRAUGHTS_ENDGAMES_TABLE_H_
#define SPAR_GAMES_DRAUGHTS_ENDGAMES_TABLE_H_

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "base/files.h"
#include "games/draughts/endgames/entry.h"
#include "games/draughts/endgames/table_index.h"

namespace spar::draughts {

// The entries of one material. Its file holds them in the order of the index,
// and then a CRC-32C for each block of them. A block is checked when it is
// first read, so a large table opens at once. The const functions are
// thread-safe.
class Table {
 public:
  // All draws, and in memory.
  Table(const Rules& rules, const Material& material);
  // Null if the folder lacks it, or it has the wrong size.
  static std::unique_ptr<Table> Map(const Rules& rules,
                                    const Material& material,
                                    const Path& folder);
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  ~Table();

  const TableIndex& index() const { return index_; }

  // White must be to move. Nothing if that part of the file is damaged, and the
  // file is then removed, so that it will be built again.
  std::optional<Entry> Of(const Board& board) const;
  // Reads it all, to the same effect.
  bool Intact() const;

  // These two are for a table in memory.
  void Fill(int64_t men, std::span<const Entry> by_kings);
  absl::Status Save(const Path& folder);

 private:
  enum class Block : uint8_t { kUnread, kIntact, kDamaged };

  Table(const Rules& rules, const Material& material, Path file);

  size_t file_bytes() const;
  uint32_t ChecksumOf(int64_t block) const;
  bool Intact(int64_t block) const;

  TableIndex index_;
  std::string name_;
  Path file_;  // Empty for a table in memory.
  std::string memory_;
  const char* bytes_ = nullptr;
  mutable std::vector<std::atomic<Block>> blocks_;
};

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_ENDGAMES_TABLE_H_
