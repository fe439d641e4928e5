#include "games/draughts/endgames/endgames.h"

#include <algorithm>
#include <utility>

#include "absl/base/no_destructor.h"
#include "base/status.h"
#include "games/draughts/endgames/retrograde.h"

namespace spar::draughts {
namespace {

// Those with the same numbers of pieces and of men, in which both sides have a
// piece. A group depends only on those before it.
std::vector<std::vector<Material>> MaterialGroups(int most_pieces) {
  std::vector<std::vector<Material>> groups;
  for (int pieces = 2; pieces <= most_pieces; ++pieces) {
    for (int men = 0; men <= pieces; ++men) {
      std::vector<Material>& group = groups.emplace_back();
      const int kings = pieces - men;
      for (int own_men = 0; own_men <= men; ++own_men) {
        for (int own_kings = 0; own_kings <= kings; ++own_kings) {
          const int own = own_men + own_kings;
          if (own == 0 || own == pieces) continue;
          group.push_back(
              {own_men, own_kings, men - own_men, kings - own_kings});
        }
      }
    }
  }
  return groups;
}

}  // namespace

Endgames& Endgames::Of(const Rules& rules) {
  struct All {
    std::array<Endgames, kAllRules.size()> of_rules = {
        Endgames(*kAllRules[0]), Endgames(*kAllRules[1]),
        Endgames(*kAllRules[2]), Endgames(*kAllRules[3])};
  };
  static absl::NoDestructor<All> all;
  return all
      ->of_rules[std::ranges::find(kAllRules, &rules) - kAllRules.begin()];
}

EndgameTables::Sizes Endgames::sizes() const {
  return {.automatic = 4,
          .usual = 5,
          .most = rules_.size == 8 ? kMaxTablePieces : 5};
}

size_t Endgames::SlotOf(const Material& material) {
  size_t slot = 0;
  for (const int count : {material.own_men, material.own_kings,
                          material.enemy_men, material.enemy_kings})
    slot = (slot * kCounts) + count;
  return slot;
}

std::optional<Entry> Endgames::Probe(const Board& board) const {
  if (Count(board.occupied()) > kMaxTablePieces || board.enemy() == 0)
    return std::nullopt;
  if (board.own() == 0) return Entry::WithNoMove(rules_);
  const Table* table = tables_[SlotOf(MaterialOf(board))];
  if (table == nullptr) return std::nullopt;
  return table->Of(board.to_move == kWhite ? board : Flipped(rules_, board));
}

absl::Status Endgames::Open(const TableJob& job) {
  const absl::MutexLock lock(mutex_);
  if (!job.folder.empty()) MapFiles(job.folder);
  std::vector<std::vector<Material>> groups = MaterialGroups(job.pieces);
  int64_t entries = 0;
  for (std::vector<Material>& group : groups) {
    std::erase_if(group, [&](const Material& material) {
      return HasIntact(material) && HasIntact(material.Swapped());
    });
    for (const Material& material : group)
      entries += TableIndex(rules_, material).size();
  }

  absl::Mutex telling;
  int64_t filled = 0;
  const auto advance = [&](int64_t more) {
    const absl::MutexLock told(telling);
    filled = std::min(filled + more, entries);
    job.progress(static_cast<double>(filled) / static_cast<double>(entries));
  };
  const auto known = [this](const Board& board) { return Probe(board); };
  for (const std::vector<Material>& group : groups) {
    SPAR_ASSIGN_OR_RETURN(
        SolvedTables solved,
        SolveMaterials(rules_, group, known, job.threads, advance, job.stop));
    for (auto& [material, table] : solved)
      SPAR_RETURN_IF_ERROR(Keep(material, std::move(table), job.folder));
  }
  return absl::OkStatus();
}

void Endgames::MapFiles(const Path& folder) {
  for (const std::vector<Material>& group : MaterialGroups(sizes().most)) {
    for (const Material& material : group) {
      if (tables_[SlotOf(material)] != nullptr) continue;
      if (std::unique_ptr<Table> table = Table::Map(rules_, material, folder))
        Use(material, std::move(table));
    }
  }
}

bool Endgames::HasIntact(const Material& material) const {
  const Table* table = tables_[SlotOf(material)];
  return table != nullptr && table->Intact();
}

// Once it is saved, the file takes the place of the memory.
absl::Status Endgames::Keep(const Material& material,
                            std::unique_ptr<Table> table, const Path& folder) {
  if (!folder.empty()) {
    SPAR_RETURN_IF_ERROR(table->Save(folder));
    if (std::unique_ptr<Table> file = Table::Map(rules_, material, folder))
      table = std::move(file);
  }
  Use(material, std::move(table));
  return absl::OkStatus();
}

void Endgames::Use(const Material& material, std::unique_ptr<Table> table) {
  tables_[SlotOf(material)] = owned_.emplace_back(std::move(table)).get();
}

}  // namespace spar::draughts
