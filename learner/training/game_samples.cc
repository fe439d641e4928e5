#include "learner/training/game_samples.h"

#include <algorithm>
#include <span>

namespace spar {
namespace {

template <typename T>
int64_t BytesOf(const std::vector<T>& values) {
  constexpr int64_t kAllocatorOverhead = 16;
  return (values.capacity() * sizeof(T)) + kAllocatorOverhead;
}

// Lengthens the vector by `count` zeros, and returns them.
template <typename T>
std::span<T> Extend(std::vector<T>& values, int count) {
  values.resize(values.size() + count);
  return std::span(values).last(count);
}

void WritePolicy(const GameSamples& game, int sample, const Encoding& encoding,
                 const Symmetry& symmetry, std::span<float> policy) {
  const uint32_t begin = sample == 0 ? 0 : game.samples[sample - 1].policy_end;
  const auto shares =
      std::span(game.shares)
          .subspan(begin, game.samples[sample].policy_end - begin);
  float total = 0;
  for (const GameSamples::Share& share : shares) total += share.weight;
  const int planes = encoding.policy_planes;
  for (const GameSamples::Share& share : shares) {
    int index = share.index;
    if (index < encoding.points() * planes) {
      index = (symmetry[index / planes] * planes) + (index % planes);
    }
    policy[index] += share.weight / total;
  }
}

}  // namespace

int64_t GameSamples::bytes() const {
  return sizeof(GameSamples) + BytesOf(samples) + BytesOf(points) +
         BytesOf(globals) + BytesOf(shares) + BytesOf(owners);
}

void GameSamples::AddTo(TrainingBatch& batch, int sample,
                        const Encoding& encoding,
                        const Symmetry& symmetry) const {
  const Sample& chosen = samples[sample];
  const int area = encoding.points();
  ++batch.count;

  const std::span<PointBits> inputs = Extend(batch.points, area);
  for (int p = 0; p < area; ++p) {
    inputs[symmetry[p]] = points[(sample * area) + p];
  }
  std::ranges::copy(
      std::span(globals).subspan(sample * encoding.globals, encoding.globals),
      std::back_inserter(batch.globals));

  WritePolicy(*this, sample, encoding, symmetry,
              Extend(batch.policy, encoding.policy_size()));
  const std::span<float> reply = Extend(batch.reply, encoding.policy_size());
  if (chosen.has_reply) {
    WritePolicy(*this, sample + 1, encoding, symmetry, reply);
  }

  std::copy_n(chosen.target.chances.begin(), encoding.outcomes,
              std::back_inserter(batch.outcomes));
  if (encoding.has_score) {
    batch.score.push_back(chosen.target.score / kPointsPerScoreUnit);
  }
  if (encoding.has_ownership) {
    const std::span<float> ownership = Extend(batch.ownership, area);
    for (int p = 0; p < area; ++p) {
      ownership[symmetry[p]] = chosen.first_to_move ? owners[p] : -owners[p];
    }
  }
}

}  // namespace spar
