#include "cli/reports/live_panel.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <utility>

#include "absl/strings/str_cat.h"

namespace spar::cli {
namespace {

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

}  // namespace

bool LivePanel::IsPossible() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) == 1 &&
         (kind == nullptr || std::string_view(kind) != "dumb");
}

void LivePanel::Log(std::string_view line) {
  const absl::MutexLock lock(mutex_);
  Redraw(absl::StrCat(line, "\n"), shown_);
}

void LivePanel::Show(std::string lines) {
  const absl::MutexLock lock(mutex_);
  Redraw("", CutToScreen(std::move(lines)));
}

void LivePanel::Release() {
  const absl::MutexLock lock(mutex_);
  shown_.clear();
}

void LivePanel::Redraw(std::string_view above, std::string lines) {
  std::string text;
  // Up to the panel's first line, and erase from there down.
  if (!shown_.empty())
    text = absl::StrCat("\r\033[", std::ranges::count(shown_, '\n'), "A\033[J");
  absl::StrAppend(&text, above);
  // Lines that wrapped would throw that count off, so wrapping is turned off.
  if (!lines.empty()) absl::StrAppend(&text, "\033[?7l", lines, "\033[?7h");
  shown_ = std::move(lines);
  std::cerr << text << std::flush;
}

}  // namespace spar::cli
