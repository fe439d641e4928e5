#include "configs/anchor_name.h"

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace spar::configs {
namespace {

constexpr int kMaxAnchorDepth = 20;
constexpr size_t kMaxLabelBytes = 40;

bool IsLabel(std::string_view name) {
  return !name.empty() && name.size() <= kMaxLabelBytes &&
         std::ranges::all_of(name, [](char letter) {
           return absl::ascii_isalnum(letter) || letter == '-' || letter == '_';
         });
}

}  // namespace

bool IsBuiltInAnchor(std::string_view name) {
  if (name == "random" || name == "alphabeta") return true;
  int depth = 0;
  return absl::ConsumePrefix(&name, "alphabeta,depth=") && IsLabel(name) &&
         absl::SimpleAtoi(name, &depth) && depth >= 1 &&
         depth <= kMaxAnchorDepth;
}

absl::Status CheckAnchorName(std::string_view name) {
  if (IsBuiltInAnchor(name) || IsLabel(name)) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "\"", absl::Utf8SafeCHexEscape(name.substr(0, 2 * kMaxLabelBytes)),
      "\" is not random, alphabeta[,depth=N] with N from 1 to ",
      kMaxAnchorDepth, ", or a name of up to ", kMaxLabelBytes,
      " letters, digits, - and _; give a program or a model a name, and start "
      "`train` or an evaluator with --anchor NAME=PLAYER"));
}

}  // namespace spar::configs
