#include "learner/storage/provenance.h"

#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"

namespace spar::learner {
namespace {

// A run can count on from so many without overflow.
constexpr int64_t kLargestCount = int64_t{1} << 53;

bool ParseCount(std::string_view word, int64_t& count) {
  return absl::SimpleAtoi(word, &count) && count >= 0 && count <= kLargestCount;
}

}  // namespace

std::string FormatProvenance(const Provenance& made) {
  std::string origin = absl::StrFormat("run %s after %d games and %d steps",
                                       made.run_id, made.games, made.steps);
  if (made.batches != made.steps)
    absl::StrAppendFormat(&origin, ", %d batches in all", made.batches);
  return origin;
}

std::optional<Provenance> ParseProvenance(std::string_view origin) {
  const std::vector<std::string> words = absl::StrSplit(origin, ' ');
  if (words.size() < 8) return std::nullopt;
  Provenance made = {.run_id = words[1]};
  if (!ParseCount(words[3], made.games) || !ParseCount(words[6], made.steps) ||
      !ParseCount(words[words.size() > 8 ? 8 : 6], made.batches) ||
      FormatProvenance(made) != origin)
    return std::nullopt;
  return made;
}

}  // namespace spar::learner
