#ifndef SPAR_TESTS_SUPPORT_KNOWN_ANSWERS_H_
#define SPAR_TESTS_SUPPORT_KNOWN_ANSWERS_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_split.h"
#include "base/files.h"
#include "tests/support/status.h"

namespace spar {

// The rows of a tab-separated file, without its heading.
inline std::vector<std::vector<std::string>> ReadTable(const Path& path) {
  const std::string text = Must(ReadFile(path, 1 << 20));
  std::vector<std::vector<std::string>> rows;
  for (const std::string_view line :
       absl::StrSplit(text, '\n', absl::SkipEmpty()))
    rows.push_back(absl::StrSplit(line, '\t'));
  rows.erase(rows.begin());
  return rows;
}

// The rows of a table in tests/known_answers.
inline std::vector<std::vector<std::string>> KnownAnswers(const Path& table) {
  return ReadTable("tests/known_answers" / table);
}

}  // namespace spar

#endif  // SPAR_TESTS_SUPPORT_KNOWN_ANSWERS_H_
