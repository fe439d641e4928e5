#ifndef SPAR_TESTS_LEARNER_RECORDS_H_
#define SPAR_TESTS_LEARNER_RECORDS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "base/random.h"
#include "games/game.h"
#include "proto/record.pb.h"

namespace spar::learner {

// A finished game in which each policy names only the move played, and the
// search always expected an even game.
inline v1::GameRecord RecordOfMoves(const Game& game,
                                    std::span<const Move> moves) {
  v1::GameRecord record;
  const int outcomes = game.encoding().outcomes;
  const auto state = game.Start();
  for (const Move move : moves) {
    record.add_moves(move);
    record.add_policy_sizes(1);
    record.add_policy_indices(state->PolicyIndex(move));
    record.add_policy_weights(100);
    for (int i = 0; i < outcomes; ++i)
      record.add_expected_chances(1.F / outcomes);
    record.add_expected_scores(0);
    state->Play(move);
  }
  const Outcome result = state->Result();
  for (int i = 0; i < outcomes; ++i)
    record.add_result_chances(result.chances[i]);
  record.set_result_score(result.score);
  return record;
}

// Random moves, the same ones for the same ID.
inline v1::GameRecord RandomRecord(const Game& game, uint64_t actor,
                                   uint64_t sequence) {
  Random random(DeriveSeed(actor, sequence));
  std::vector<Move> moves;
  std::vector<Move> room(game.max_legal_moves());
  for (const auto state = game.Start(); state->turn() != Turn::kOver;) {
    const std::span<Move> legal = state->LegalMoves(room);
    state->Play(moves.emplace_back(legal[random.Below(legal.size())]));
  }
  v1::GameRecord record = RecordOfMoves(game, moves);
  record.set_actor(actor);
  record.set_sequence(sequence);
  return record;
}

}  // namespace spar::learner

#endif  // SPAR_TESTS_LEARNER_RECORDS_H_
