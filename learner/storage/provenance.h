#ifndef SPAR_LEARNER_STORAGE_PROVENANCE_H_
#define SPAR_LEARNER_STORAGE_PROVENANCE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"

namespace spar::learner {

// Where a snapshot was taken, as its Model::origin tells it.
struct Provenance {
  std::string run_id;
  int64_t games = 0;
  int64_t steps = 0;
};

inline std::string FormatProvenance(const Provenance& made) {
  return absl::StrFormat("run %s after %d games and %d steps", made.run_id,
                         made.games, made.steps);
}

inline std::optional<Provenance> ParseProvenance(std::string_view origin) {
  const std::vector<std::string> words = absl::StrSplit(origin, ' ');
  Provenance made;
  if (words.size() != 8 || !absl::SimpleAtoi(words[3], &made.games) ||
      !absl::SimpleAtoi(words[6], &made.steps))
    return std::nullopt;
  made.run_id = words[1];
  return made;
}

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_PROVENANCE_H_
