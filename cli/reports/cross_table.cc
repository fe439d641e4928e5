#include "cli/reports/cross_table.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cli/reports/text_table.h"

namespace spar {
namespace {

struct Haul {
  int64_t half_points = 0;
  int64_t games = 0;

  std::string Format() const {
    if (games == 0) return ".";
    return absl::StrCat(half_points / 2, half_points % 2 == 1 ? ".5" : "", "/",
                        games);
  }
};

// By player and opponent.
std::vector<std::vector<Haul>> HaulsOf(const Scoreboard& board) {
  std::vector hauls(board.names.size(), std::vector<Haul>(board.names.size()));
  for (const Standing& standing : board.standings) {
    const MatchTally& tally = standing.all;
    const int64_t games = Total(tally.games);
    const int64_t won = (2 * tally.wins()) + tally.draws();
    hauls[standing.player][standing.opponent] = {won, games};
    hauls[standing.opponent][standing.player] = {(2 * games) - won, games};
  }
  return hauls;
}

}  // namespace

std::string FormatCrossTable(const Scoreboard& board) {
  const std::vector<std::optional<Rating>> ratings = board.Ratings();
  const std::vector<std::vector<Haul>> hauls = HaulsOf(board);
  std::vector<int> order(board.names.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int player) {
    return ratings[player] ? -ratings[player]->elo : HUGE_VAL;
  });

  std::vector<TextRow> rows = {{"#"}};
  for (const int opponent : order)
    rows[0].push_back(absl::StrCat("v ", opponent + 1));
  rows[0].insert(rows[0].end(), {"Total", "Elo", "+/-", "Player"});
  for (const int player : order) {
    TextRow& row = rows.emplace_back(TextRow{absl::StrCat(player + 1)});
    Haul total;
    for (const int opponent : order) {
      const Haul& haul = hauls[player][opponent];
      row.push_back(haul.Format());
      total = {total.half_points + haul.half_points, total.games + haul.games};
    }
    const std::optional<Rating>& rating = ratings[player];
    row.push_back(total.Format());
    row.push_back(rating ? absl::StrFormat("%+d", std::lround(rating->elo))
                         : ".");
    row.push_back(rating && player > 0
                      ? absl::StrCat(std::lround(rating->error95))
                      : ".");
    row.push_back(board.names[player]);
  }
  return FormatTextTable(rows);
}

}  // namespace spar
