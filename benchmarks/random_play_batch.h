#ifndef SPAR_BENCHMARKS_RANDOM_PLAY_BATCH_H_
#define SPAR_BENCHMARKS_RANDOM_PLAY_BATCH_H_

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "base/random.h"
#include "games/game.h"
#include "net/training/trainer.h"

namespace spar {

// Appends `size` values, of which a random one is 1.
inline void AppendOneHot(int size, Random& random, std::vector<float>& values) {
  if (size == 0) return;
  values.resize(values.size() + size);
  values[values.size() - 1 - random.Below(size)] = 1;
}

// Positions from random play, with random targets.
inline net::TrainingBatch RandomPlayBatch(const Game& game, int count,
                                          Random& random) {
  const Encoding& encoding = game.encoding();
  net::TrainingBatch batch;
  batch.count = count;
  batch.points.resize(count * encoding.points());
  batch.globals.resize(count * encoding.globals);
  std::vector<Move> room(game.max_legal_moves());
  for (int i = 0; i < count; ++i) {
    const std::unique_ptr<State> state = game.Start();
    for (int left = random.Below(std::max(encoding.points(), 64));
         left > 0 && state->turn() != Turn::kOver; --left) {
      const std::span<Move> moves = state->LegalMoves(room);
      state->Play(moves[random.Below(static_cast<int>(moves.size()))]);
    }
    state->Encode(std::span(batch.points)
                      .subspan(i * encoding.points(), encoding.points()),
                  std::span(batch.globals)
                      .subspan(i * encoding.globals, encoding.globals));
    AppendOneHot(encoding.policy_size(), random, batch.policy);
    AppendOneHot(encoding.policy_size(), random, batch.reply);
    AppendOneHot(encoding.outcomes, random, batch.outcomes);
    batch.score.push_back(random.Normal());
    for (int point = 0; point < encoding.points(); ++point)
      batch.ownership.push_back(static_cast<float>(random.Below(3) - 1));
  }
  return batch;
}

}  // namespace spar

#endif  // SPAR_BENCHMARKS_RANDOM_PLAY_BATCH_H_
