#include "cli/subcommand.h"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace spar::cli {
namespace {

std::vector<Subcommand>& Registry() {
  static absl::NoDestructor<std::vector<Subcommand>> registry;
  return *registry;
}

std::string_view NameOf(const Subcommand& command) { return command.name; }

}  // namespace

Subcommand::Subcommand(const char* name, const char* summary,
                       Definer define) noexcept
    : name(name), summary(summary), define(define) {
  Registry().push_back(*this);
  std::ranges::sort(Registry(), {}, NameOf);
}

std::span<const Subcommand> Subcommand::All() { return Registry(); }

std::string CommandName() {
  const char* name = std::getenv("SPAR_COMMAND");
  return name != nullptr && *name != '\0' ? name : "spar";
}

std::string ShellWord(const std::string& text) {
  const bool plain = std::ranges::all_of(text, [](char letter) {
    return absl::ascii_isalnum(letter) || absl::StrContains("-_./,=", letter);
  });
  if (plain) return text;
  return absl::StrCat("'", absl::StrReplaceAll(text, {{"'", "'\\''"}}), "'");
}

void LogLine(std::string_view line) { std::cerr << absl::StrCat(line, "\n"); }

}  // namespace spar::cli
