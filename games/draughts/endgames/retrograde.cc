#include "games/draughts/endgames/retrograde.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <vector>

#include "base/status.h"
#include "base/task_group.h"
#include "games/draughts/moves.h"

namespace spar::draughts {
namespace {

using KnownEntries = absl::FunctionRef<std::optional<Entry>(const Board&)>;

// The positions that share one placement of the men, with either side to move.
// Only the kings' quiet moves stay within a slice. Every other move leads to
// fewer pieces, to fewer men, or to men that are further on.
struct Slice {
  // As White sees it when it is to move, and as Black does.
  std::array<Table*, 2> tables;
  std::array<int64_t, 2> men;

  int64_t size() const { return 2 * tables[0]->index().kings_count(); }
};

// Solves one slice after another.
class SliceSolver {
 public:
  SliceSolver(const Rules& rules, KnownEntries known)
      : rules_(rules), known_(known) {}

  absl::Status Solve(const Slice& slice) {
    half_ = static_cast<int32_t>(slice.size() / 2);
    for (const int side : {0, 1}) {
      indices_[side] = &slice.tables[side]->index();
      men_[side] = indices_[side]->Men(slice.men[side]);
    }
    progress_.assign(slice.size(), {});
    entries_.assign(slice.size(), {});
    for (int32_t id = 0; id < slice.size(); ++id) {
      if (!WeighOtherMoves(id))
        return absl::DataLossError("a smaller endgame table is damaged");
    }
    for (int plies = 0; plies <= Entry::kSlow; ++plies) Settle(plies);
    const std::span<const Entry> entries = entries_;
    slice.tables[0]->Fill(slice.men[0], entries.first(half_));
    slice.tables[1]->Fill(slice.men[1], entries.last(half_));
    return absl::OkStatus();
  }

 private:
  static constexpr uint8_t kNoWin = UINT8_MAX;

  // What is known so far of a position's moves.
  struct Progress {
    uint8_t unrefuted = 0;  // How many are not known to lose.
    uint8_t slowest_loss = 0;
    uint8_t quickest_win = kNoWin;
    // The plies that the draw rules allow, or 0 if no king has a quiet move.
    uint8_t allowed = 0;
  };

  Board BoardOf(int32_t id) const {
    const int side = id < half_ ? 0 : 1;
    return indices_[side]->WithKings(men_[side], id - (side * half_));
  }

  bool WeighOtherMoves(int32_t id) {
    const Board board = BoardOf(id);
    const std::span<const Move> moves = ListMoves(rules_, board, room_);
    progress_[id].unrefuted = std::max<size_t>(moves.size(), 1);
    if (moves.empty()) Learn(id, Entry::WithNoMove(rules_));
    bool stays = false;
    for (const Move move : moves) {
      if (Captured(move) == 0 && Has(board.kings, From(move))) {
        stays = true;
        continue;
      }
      const std::optional<Entry> reply = known_(After(rules_, board, move));
      if (!reply) return false;
      Learn(id, EntryOfMove(rules_, board, move, *reply));
    }
    if (stays) progress_[id].allowed = DrawClock::PliesAllowed(rules_, board);
    return true;
  }

  void Learn(int32_t id, Entry move) {
    Progress& progress = progress_[id];
    if (move.won() && move.plies() < progress.quickest_win) {
      progress.quickest_win = move.plies();
      due_[move.plies()].push_back(id);
    } else if (move.lost()) {
      progress.slowest_loss =
          std::max<int>(progress.slowest_loss, move.plies());
      if (--progress.unrefuted == 0) due_[progress.slowest_loss].push_back(id);
    }
  }

  // All the entries of fewer plies are settled, so no better move can turn up.
  void Settle(int plies) {
    std::vector<int32_t>& due = due_[plies];
    while (!due.empty()) {
      const int32_t id = due.back();
      due.pop_back();
      if (!entries_[id].drawn()) continue;
      entries_[id] =
          Entry::Decisive(progress_[id].quickest_win != kNoWin, plies);
      TellPredecessors(id);
    }
  }

  // A king's quiet move is taken back by the same move the other way.
  void TellPredecessors(int32_t id) {
    Board board = Flipped(rules_, BoardOf(id));
    board.to_move = kWhite;
    const int side = id < half_ ? 1 : 0;
    const Squares empty = rules_.squares & ~board.occupied();
    const auto take_back = [&](Squares ends) {
      Board before = board;
      before.pieces[kWhite] ^= ends;
      before.kings ^= ends;
      const auto earlier = static_cast<int32_t>(
          indices_[side]->KingsOf(before) + (side == 0 ? 0 : half_));
      const int allowed = progress_[earlier].allowed;
      if (allowed > 0) Learn(earlier, entries_[id].OnePlyEarlier(allowed));
    };
    ForEach(board.own() & board.kings, [&](Square to) {
      for (const int step : kSteps) {
        for (Squares from = Shift(Only(to), step); (from & empty) != 0;
             from = rules_.flying ? Shift(from, step) : 0)
          take_back(from | Only(to));
      }
    });
  }

  const Rules& rules_;
  KnownEntries known_;
  // A position's ID is its kings' number, plus `half_` on the second side.
  int32_t half_ = 0;
  std::array<const TableIndex*, 2> indices_ = {};
  std::array<Board, 2> men_;
  std::vector<Progress> progress_;
  std::vector<Entry> entries_;
  std::array<std::vector<int32_t>, Entry::kSlow + 1> due_;  // By plies.
  MoveBuffer room_ = {};
};

int RowsToCrowning(const Rules& rules, const Board& men) {
  int rows = 0;
  ForEach(men.pieces[kWhite], [&](Square man) { rows += RowOf(man); });
  ForEach(men.pieces[kBlack],
          [&](Square man) { rows += rules.size - 1 - RowOf(man); });
  return rows;
}

// By RowsToCrowning. The slices with the same number of rows depend only on
// those with fewer, so they can be solved at the same time.
std::map<int, std::vector<Slice>> ListSlices(const Rules& rules,
                                             const SolvedTables& tables) {
  std::map<int, std::vector<Slice>> slices;
  for (const auto& [material, table] : tables) {
    Table* swapped = tables.at(material.Swapped()).get();
    for (int64_t number = 0; number < table->index().men_count(); ++number) {
      const Board men = table->index().Men(number);
      if ((men.pieces[kWhite] & men.pieces[kBlack]) != 0) continue;
      const int64_t flipped = swapped->index().MenOf(Flipped(rules, men));
      if (std::pair(material, number) > std::pair(material.Swapped(), flipped))
        continue;
      slices[RowsToCrowning(rules, men)].push_back(
          {{table.get(), swapped}, {number, flipped}});
    }
  }
  return slices;
}

}  // namespace

absl::StatusOr<SolvedTables> SolveMaterials(
    const Rules& rules, std::span<const Material> materials, KnownEntries known,
    int threads, absl::FunctionRef<void(int64_t)> advance,
    const std::stop_token& stop) {
  SolvedTables tables;
  for (const Material& material : materials)
    tables[material] = std::make_unique<Table>(rules, material);
  const auto entry_of = [&](const Board& after) {
    const auto own = tables.find(MaterialOf(after));
    return own == tables.end() ? known(after)
                               : own->second->Of(Flipped(rules, after));
  };
  for (const auto& [rows, slices] : ListSlices(rules, tables)) {
    std::atomic<size_t> next = 0;
    const Task solve = [&](const std::stop_token& halt) {
      SliceSolver solver(rules, entry_of);
      for (size_t i = next++; i < slices.size() && !halt.stop_requested();
           i = next++) {
        SPAR_RETURN_IF_ERROR(solver.Solve(slices[i]));
        advance(slices[i].size());
      }
      return absl::OkStatus();
    };
    SPAR_RETURN_IF_ERROR(RunTogether(
        std::vector(std::min<size_t>(threads, slices.size()), solve), stop));
    if (stop.stop_requested()) return absl::CancelledError("stopped");
  }
  return tables;
}

}  // namespace spar::draughts
