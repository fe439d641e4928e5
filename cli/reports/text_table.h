#ifndef SPAR_CLI_REPORTS_TEXT_TABLE_H_
#define SPAR_CLI_REPORTS_TEXT_TABLE_H_

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"

namespace spar::cli {

using TextRow = std::vector<std::string>;

// A line for each row. All have as many cells, which are set to the right of
// their columns, but for the last: that is free text.
inline std::string FormatTextTable(std::span<const TextRow> rows) {
  std::vector<int> widths(rows.front().size() - 1);
  for (const TextRow& row : rows) {
    for (size_t i = 0; i < widths.size(); ++i)
      widths[i] = std::max(widths[i], static_cast<int>(row[i].size()));
  }
  std::string text;
  for (const TextRow& row : rows) {
    for (size_t i = 0; i < widths.size(); ++i)
      absl::StrAppendFormat(&text, "%*s  ", widths[i], row[i]);
    text += row.back();
    absl::StripTrailingAsciiWhitespace(&text);
    text += '\n';
  }
  return text;
}

}  // namespace spar::cli

#endif  // SPAR_CLI_REPORTS_TEXT_TABLE_H_
