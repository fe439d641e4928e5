#include "actor/messages.h"

#include <cmath>
#include <memory>

#include "games/count_version.h"

namespace spar::actor {
namespace {

// The largest number that Protobuf writes in two bytes.
constexpr float kFullWeight = 16383;

void AddPolicy(const std::vector<search::PolicyShare>& policy,
               v1::GameRecord& record) {
  record.add_policy_sizes(policy.size());
  for (const auto [index, share] : policy) {
    record.add_policy_indices(index);
    record.add_policy_weights(std::lround(share * kFullWeight));
  }
}

}  // namespace

v1::GameRecord RecordOf(const Game& game, const search::PlayedGame& played) {
  const Encoding& encoding = game.encoding();
  const auto add_chances = [&encoding](const Outcome& outcome, auto* field) {
    field->Add(outcome.chances.begin(),
               outcome.chances.begin() + encoding.outcomes);
  };

  v1::GameRecord record;
  const std::unique_ptr<State> state = *game.StartWith(played.odds);
  record.set_odds_points(played.odds.points);
  record.set_odds_moves(played.odds.moves);
  for (const search::PlayedMove& move : played.moves) {
    record.add_moves(move.move);
    AddPolicy(move.policy, record);
    add_chances(move.expected, record.mutable_expected_chances());
    if (encoding.has_score) record.add_expected_scores(move.expected.score);
    state->Play(move.move);
  }
  const Outcome result = state->Result();
  add_chances(result, record.mutable_result_chances());
  record.set_result_score(result.score);
  record.set_count_version(CountVersion(game));
  return record;
}

}  // namespace spar::actor
