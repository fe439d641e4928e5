#include "learner/gating/pair_results.h"

#include <cmath>

#include "absl/strings/str_cat.h"

namespace spar::learner {

absl::Status CheckResults(
    const google::protobuf::RepeatedPtrField<v1::PairResult>& results) {
  // Far beyond a game's worth, as a poor network can see luck where there is
  // none.
  constexpr double kMostPoints = 1e6;
  const auto is_result = [](int result) { return result >= -1 && result <= 1; };
  for (const v1::PairResult& result : results) {
    if (!is_result(result.as_first()) || !is_result(result.as_second())) {
      return absl::InvalidArgumentError(absl::StrCat(
          "pair ", result.pair(), " has a result other than -1, 0 or 1"));
    }
    if (!(std::abs(result.points()) <= kMostPoints)) {
      return absl::InvalidArgumentError(absl::StrCat(
          "pair ", result.pair(), " has ", result.points(), " points"));
    }
  }
  return absl::OkStatus();
}

}  // namespace spar::learner
