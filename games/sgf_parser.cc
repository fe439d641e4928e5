#include "games/sgf_parser.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "games/record.h"
#include "games/utf8.h"

namespace spar {

SgfParser::SgfParser(std::string_view file, std::string_view text)
    : file_(file), text_(text) {
  Skip(text_.find('('));
}

absl::StatusOr<SgfGame> SgfParser::Next() {
  SgfGame game;
  game.number = ++games_;
  game.line = line_;
  const absl::Status status = ReadTree(game);
  const int last_line = line_;
  if (!status.ok()) Skip(text_.find("\n(;"));
  Skip(text_.find('('));
  if (status.ok()) return game;
  return RecordError(file_, last_line, game.number, 0, status.message());
}

// The main line takes each first variation, and so ends at the first ")".
absl::Status SgfParser::ReadTree(SgfGame& game) {
  int depth = 0;
  int nodes = 0;
  bool main_line = true;
  do {
    SkipSpace();
    if (done()) return absl::InvalidArgumentError("a ( is never closed");
    const char mark = text_.front();
    if (absl::ascii_isalpha(mark)) {
      SPAR_ASSIGN_OR_RETURN(SgfProperty property, ReadProperty());
      if (main_line)
        (nodes > 1 ? game.rest : game.root).push_back(std::move(property));
      continue;
    }
    if (mark == '(') {
      ++depth;
    } else if (mark == ')') {
      --depth;
      main_line = false;
    } else if (mark == ';') {
      ++nodes;
    } else {
      return absl::InvalidArgumentError(absl::StrCat(
          "'", absl::CHexEscape(text_.substr(0, 1)), "' is out of place"));
    }
    Skip(1);
  } while (depth > 0);
  return absl::OkStatus();
}

absl::StatusOr<SgfProperty> SgfParser::ReadProperty() {
  SgfProperty property = {.name = "", .values = {}, .line = line_};
  for (; !done() && absl::ascii_isalpha(text_.front()); Skip(1))
    property.name += text_.front();
  for (SkipSpace(); text_.starts_with('['); SkipSpace()) {
    SPAR_ASSIGN_OR_RETURN(property.values.emplace_back(), ReadValue());
  }
  if (!property.values.empty()) return property;
  return absl::InvalidArgumentError("a property has no [value]");
}

absl::StatusOr<std::string> SgfParser::ReadValue() {
  std::string value;
  for (size_t i = 1; i < text_.size(); ++i) {
    if (text_[i] == ']') {
      Skip(i + 1);
      return ToUtf8Line(value);
    }
    if (text_[i] == '\\' && i + 1 < text_.size()) ++i;
    value += text_[i];
  }
  return absl::InvalidArgumentError("a [ is never closed");
}

void SgfParser::Skip(size_t bytes) {
  const std::string_view skipped = text_.substr(0, bytes);
  line_ += static_cast<int>(std::ranges::count(skipped, '\n'));
  text_.remove_prefix(skipped.size());
}

void SgfParser::SkipSpace() { Skip(text_.find_first_not_of(" \t\r\n")); }

}  // namespace spar
