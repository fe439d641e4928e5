#include "games/go/records/record_count.h"

#include <algorithm>
#include <memory>
#include <optional>

#include "base/status.h"
#include "games/go/position.h"
#include "games/go/records/sgf_reader.h"
#include "games/go/scoring/count.h"

namespace spar::go {
namespace {

int PrisonerLead(const Position& position) {
  return position.Prisoners(Colour::kBlack) -
         position.Prisoners(Colour::kWhite);
}

// The count of the same game, as if it had been played under `scoring`. The
// points for a handicap go with the scoring of the rules that gave them.
float CountBy(Scoring scoring, const Position& position,
              std::span<const Move> dead, int handicap_points) {
  Rules rules = position.rules();
  if (rules.scoring == scoring) return position.ScoreWithout(dead);
  rules.scoring = scoring;
  rules.komi -= static_cast<float>(handicap_points);
  const int prisoners =
      scoring == Scoring::kTerritory ? PrisonerLead(position) : 0;
  return (*Position::Start(rules, SetUpOf(position)))->ScoreWithout(dead) +
         static_cast<float>(prisoners);
}

}  // namespace

absl::StatusOr<RecordCount> CountRecord(const Record& record,
                                        std::span<const Move> dead) {
  RecordCount count;
  std::unique_ptr<State> state;
  for (const Record* stretch : record.Stretches()) {
    state = stretch->Final();
    const auto& end = static_cast<const Position&>(*state);
    count.passes += static_cast<int>(
        std::ranges::count(stretch->moves, end.rules().pass()) -
        std::ssize(stretch->implied));
    count.captures[0] += end.Prisoners(Colour::kBlack);
    count.captures[1] += end.Prisoners(Colour::kWhite);
  }
  const auto& end = static_cast<const Position&>(*state);
  // The last position knows nothing of the prisoners from before an edit.
  const auto earlier = static_cast<float>(
      count.captures[0] - count.captures[1] - PrisonerLead(end));
  count.score =
      end.Score() + (end.rules().scoring == Scoring::kTerritory ? earlier : 0);
  SPAR_ASSIGN_OR_RETURN(count.dead, DeadChains(end, dead));
  count.handicap_points = AwardOf(record).points;
  count.area = CountBy(Scoring::kArea, end, count.dead, count.handicap_points);
  count.territory =
      CountBy(Scoring::kTerritory, end, count.dead, count.handicap_points) +
      earlier;
  return count;
}

}  // namespace spar::go
