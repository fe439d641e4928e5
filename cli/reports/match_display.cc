#include "cli/reports/match_display.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cli/reports/match_report.h"
#include "cli/reports/text_table.h"
#include "games/formats/text.h"

namespace spar::cli {
namespace {

bool CanRedraw() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) == 1 &&
         (kind == nullptr || std::string_view(kind) != "dumb");
}

// What scrolls off the top cannot be redrawn.
std::string CutToScreen(std::string text) {
  winsize size = {};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0;
  int room = known && size.ws_row > 1 ? size.ws_row - 1 : 23;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\n' && --room == 0) text.resize(i + 1);
  }
  return text;
}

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

MatchDisplay::MatchDisplay() : terminal_(CanRedraw()) {}

absl::Duration MatchDisplay::interval() const {
  return terminal_ ? absl::Milliseconds(250) : absl::Seconds(10);
}

void MatchDisplay::Show(const Scoreboard& board, std::string_view footing) {
  if (terminal_) {
    Draw("", CutToScreen(absl::StrCat(LiveTable(board), footing, "\n")));
    return;
  }
  for (const evaluator::Standing& standing : board.standings) {
    Log(absl::StrCat(board.names.size() > 2 ? WhoMeets(standing) + ": " : "",
                     FormatProgress(board, standing)));
  }
  Log(footing);
}

void MatchDisplay::Log(std::string_view line) {
  Draw(absl::StrCat(line, "\n"), table_);
}

void MatchDisplay::Draw(std::string_view above, std::string table) {
  std::string text;
  // Up to the table's first line, and erase from there down.
  if (!table_.empty())
    text = absl::StrCat("\r\033[", std::ranges::count(table_, '\n'), "A\033[J");
  absl::StrAppend(&text, above);
  // Lines that wrapped would throw that count off, so wrapping is turned off.
  if (!table.empty()) absl::StrAppend(&text, "\033[?7l", table, "\033[?7h");
  table_ = std::move(table);
  std::cerr << text << std::flush;
}

}  // namespace spar::cli
