#include "games/draughts/endgames/table.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <filesystem>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/crc/crc32c.h"
#include "absl/strings/str_cat.h"

namespace spar::draughts {
namespace {

constexpr int64_t kBlockEntries = 1 << 14;

// It must rise with any change to the entries, the index or the draw rules.
constexpr int kTableVersion = 1;

std::string NameOf(const Rules& rules, const Material& material) {
  return absl::StrCat(rules.name, "-", kTableVersion, "/", material.own_men,
                      material.own_kings, material.enemy_men,
                      material.enemy_kings, ".table");
}

}  // namespace

Table::Table(const Rules& rules, const Material& material, Path file)
    : index_(rules, material),
      name_(NameOf(rules, material)),
      file_(std::move(file)),
      blocks_((index_.size() + kBlockEntries - 1) / kBlockEntries) {}

Table::Table(const Rules& rules, const Material& material)
    : Table(rules, material, Path()) {
  memory_.resize(file_bytes());
  bytes_ = memory_.data();
  for (std::atomic<Block>& block : blocks_) block = Block::kIntact;
}

std::unique_ptr<Table> Table::Map(const Rules& rules, const Material& material,
                                  const Path& folder) {
  const Path path = folder / NameOf(rules, material);
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return nullptr;
  const absl::Cleanup closer = [file] { close(file); };
  std::unique_ptr<Table> table(new Table(rules, material, path));
  const size_t size = table->file_bytes();
  if (std::cmp_not_equal(lseek(file, 0, SEEK_END), size)) return nullptr;
  const void* bytes = mmap(nullptr, size, PROT_READ, MAP_SHARED, file, 0);
  if (bytes == MAP_FAILED) return nullptr;
  table->bytes_ = static_cast<const char*>(bytes);
  return table;
}

Table::~Table() {
  if (memory_.empty() && bytes_ != nullptr)
    munmap(const_cast<char*>(bytes_), file_bytes());
}

size_t Table::file_bytes() const {
  return index_.size() + (blocks_.size() * sizeof(uint32_t));
}

// The name goes in too, so that one table cannot pass for another.
uint32_t Table::ChecksumOf(int64_t block) const {
  const std::string_view entries(bytes_, index_.size());
  return static_cast<uint32_t>(
      absl::ExtendCrc32c(absl::ComputeCrc32c(name_),
                         entries.substr(block * kBlockEntries, kBlockEntries)));
}

bool Table::Intact(int64_t block) const {
  Block state = blocks_[block].load(std::memory_order_relaxed);
  if (state == Block::kUnread) {
    uint32_t stored = 0;
    std::memcpy(&stored, bytes_ + index_.size() + (block * sizeof(stored)),
                sizeof(stored));
    state = stored == ChecksumOf(block) ? Block::kIntact : Block::kDamaged;
    blocks_[block].store(state, std::memory_order_relaxed);
    if (state == Block::kDamaged) unlink(file_.c_str());
  }
  return state == Block::kIntact;
}

bool Table::Intact() const {
  for (int64_t block = 0; block < std::ssize(blocks_); ++block) {
    if (!Intact(block)) return false;
  }
  return true;
}

std::optional<Entry> Table::Of(const Board& board) const {
  const int64_t place = index_.Of(board);
  if (!Intact(place / kBlockEntries)) return std::nullopt;
  return std::bit_cast<Entry>(bytes_[place]);
}

void Table::Fill(int64_t men, std::span<const Entry> by_kings) {
  std::memcpy(&memory_[men * index_.kings_count()], by_kings.data(),
              by_kings.size());
}

absl::Status Table::Save(const Path& folder) {
  for (int64_t block = 0; block < std::ssize(blocks_); ++block) {
    const uint32_t checksum = ChecksumOf(block);
    std::memcpy(&memory_[index_.size() + (block * sizeof(checksum))], &checksum,
                sizeof(checksum));
  }
  const Path path = folder / name_;
  std::error_code left_to_the_write;
  std::filesystem::create_directories(path.parent_path(), left_to_the_write);
  return WriteFileAtomically(path, memory_);
}

}  // namespace spar::draughts
