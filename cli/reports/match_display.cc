#include "cli/reports/match_display.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cli/reports/match_report.h"
#include "cli/reports/text_table.h"
#include "games/formats/text.h"

namespace spar::cli {
namespace {

std::string WhoMeets(const evaluator::Standing& standing) {
  return absl::StrCat(standing.player + 1, " v ", standing.opponent + 1);
}

TextRow LiveRow(const Scoreboard& board, const evaluator::Standing& standing) {
  const evaluator::MatchTally& all = standing.all;
  const evaluator::MatchTally& evidence = standing.evidence;
  const rating::EloEstimate estimate = board.EstimateOf(standing);
  TextRow row = {
      WhoMeets(standing), absl::StrCat(rating::Total(all.games)),
      absl::StrFormat("+%d =%d -%d", all.wins(), all.draws(), all.losses()),
      absl::StrFormat("%.1f%%", 100 * all.score()),
      FormatEloInterval(estimate.elo, estimate.elo_interval95)};
  if (board.for_points) {
    row.push_back(
        absl::StrFormat("%+.3f", evidence.PerRound(evidence.points.mean())));
  }
  if (board.test)
    row.push_back(absl::StrFormat("%.2f", board.test->Llr(standing)));
  row.insert(row.end(),
             {absl::StrCat(all.forfeits), absl::StrCat(standing.repeats), ""});
  return row;
}

std::string LiveTable(const Scoreboard& board) {
  std::vector<TextRow> rows = {{"", "Games", "Results", "Score", "Elo (95%)"}};
  if (board.for_points) rows[0].emplace_back("Points");
  if (board.test) rows[0].emplace_back("LLR");
  rows[0].insert(rows[0].end(), {"Forfeits", "Repeats", ""});
  for (const evaluator::Standing& standing : board.standings)
    rows.push_back(LiveRow(board, standing));
  std::string text = FormatTextTable(rows);
  for (size_t i = 0; i < board.names.size(); ++i)
    absl::StrAppend(&text, i + 1, ": ", ToUtf8Line(board.names[i]), "\n");
  return text;
}

}  // namespace

absl::Duration MatchDisplay::interval() const {
  return LivePanel::IsPossible() ? absl::Milliseconds(250) : absl::Seconds(10);
}

void MatchDisplay::Show(const Scoreboard& board, std::string_view footing) {
  if (LivePanel::IsPossible()) {
    panel_.Show(absl::StrCat(LiveTable(board), footing, "\n"));
    return;
  }
  for (const evaluator::Standing& standing : board.standings) {
    Log(absl::StrCat(board.names.size() > 2 ? WhoMeets(standing) + ": " : "",
                     FormatProgress(board, standing)));
  }
  Log(footing);
}

}  // namespace spar::cli
