#include "learner/training/game_samples.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>

#include "absl/strings/str_cat.h"
#include "base/status.h"

namespace spar::learner {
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
  for (const GameSamples::Share& share : shares)
    policy[symmetry.MovePolicyIndex(encoding, share.index)] +=
        share.weight / total;
}

}  // namespace

int64_t GameSamples::bytes() const {
  return sizeof(GameSamples) + BytesOf(samples) + BytesOf(points) +
         BytesOf(globals) + BytesOf(shares) + BytesOf(owners);
}

void GameSamples::AddTo(net::TrainingBatch& batch, int sample,
                        const Encoding& encoding,
                        const Symmetry& symmetry) const {
  const Sample& chosen = samples[sample];
  const int area = encoding.points();
  ++batch.count;

  symmetry.MovePoints(std::span(points).subspan(sample * area, area),
                      Extend(batch.points, area));
  symmetry.MoveGlobals(
      std::span(globals).subspan(sample * encoding.globals, encoding.globals),
      Extend(batch.globals, encoding.globals));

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
      ownership[symmetry.points[p]] =
          chosen.first_to_move ? owners[p] : -owners[p];
    }
  }
}

namespace {

constexpr float kTolerance = 0.01F;
constexpr float kMaxScore = 1e4F;
constexpr uint32_t kMaxWeight = 0xffff;

absl::Status BadMove(int move, std::string_view problem) {
  return absl::InvalidArgumentError(
      absl::StrCat("move ", move + 1, " ", problem));
}

absl::Status CheckSizes(const v1::GameRecord& record, const Game& game) {
  const Encoding& encoding = game.encoding();
  const int moves = record.moves_size();
  if (moves > game.max_length()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "it has ", moves, " moves, but the limit is ", game.max_length()));
  }
  const int64_t shares = std::accumulate(
      record.policy_sizes().begin(), record.policy_sizes().end(), int64_t{0});
  if (record.policy_sizes_size() != moves ||
      record.policy_indices_size() != shares ||
      record.policy_weights_size() != shares ||
      record.expected_chances_size() != moves * encoding.outcomes ||
      record.expected_scores_size() != (encoding.has_score ? moves : 0) ||
      record.result_chances_size() != encoding.outcomes) {
    return absl::InvalidArgumentError("its lists do not match in length");
  }
  if (!std::isfinite(record.flops()) || record.flops() < 0)
    return absl::InvalidArgumentError("its flops are no count");
  return absl::OkStatus();
}

// Adds the next `size` entries of the record's policies to `shares`.
bool TakePolicy(const v1::GameRecord& record, int size,
                const Encoding& encoding,
                std::vector<GameSamples::Share>& shares) {
  if (size > encoding.policy_size()) return false;
  bool any_weight = false;
  for (int i = 0; i < size; ++i) {
    const int entry = static_cast<int>(shares.size());
    const uint32_t index = record.policy_indices(entry);
    const uint32_t weight = record.policy_weights(entry);
    if (std::cmp_greater_equal(index, encoding.policy_size()) ||
        weight > kMaxWeight) {
      return false;
    }
    any_weight |= weight > 0;
    shares.push_back({.index = static_cast<uint16_t>(index),
                      .weight = static_cast<uint16_t>(weight)});
  }
  return any_weight;
}

// Fills in everything but the samples' outcome targets, and lists what each
// sample's position rules out.
absl::Status PlayThrough(const v1::GameRecord& record, const Encoding& encoding,
                         State& state, GameSamples& game,
                         std::vector<OutcomeSet>& ruled_out) {
  const size_t count = std::ranges::count_if(
      record.policy_sizes(), [](uint32_t size) { return size > 0; });
  const size_t area = encoding.points();
  const size_t globals = encoding.globals;
  game.samples.reserve(count);
  game.points.resize(count * area);
  game.globals.resize(count * globals);
  game.shares.reserve(record.policy_indices_size());

  for (int move = 0; move < record.moves_size(); ++move) {
    if (state.turn() == Turn::kOver) return BadMove(move, "is after the end");
    if (!state.IsLegal(record.moves(move))) return BadMove(move, "is illegal");
    if (const int size = record.policy_sizes(move); size > 0) {
      const bool valid =
          encoding.policy_size() == 0
              ? size == 1
              : state.turn() != Turn::kChance &&
                    TakePolicy(record, size, encoding, game.shares);
      if (!valid) return BadMove(move, "has an invalid policy");
      const bool first = state.viewer() == Turn::kFirst;
      if (move > 0 && record.policy_sizes(move - 1) > 0) {
        game.samples.back().has_reply =
            game.samples.back().first_to_move != first;
      }
      const size_t at = game.samples.size();
      state.Encode(std::span(game.points).subspan(at * area, area),
                   std::span(game.globals).subspan(at * globals, globals));
      ruled_out.push_back(state.RuledOut());
      game.samples.push_back(
          {.target = {},
           .policy_end = static_cast<uint32_t>(game.shares.size()),
           .first_to_move = first,
           .has_reply = false});
    }
    state.Play(record.moves(move));
  }
  if (state.turn() != Turn::kOver) {
    return absl::InvalidArgumentError("it stops before the end of the game");
  }
  if (encoding.has_ownership) {
    game.owners.resize(area);
    state.Ownership(game.owners);
  }
  return absl::OkStatus();
}

bool HasResult(const v1::GameRecord& record, const Outcome& result) {
  const auto near = [](float a, float b) {
    return std::abs(a - b) <= kTolerance;
  };
  return near(record.result_score(), result.score) &&
         std::equal(record.result_chances().begin(),
                    record.result_chances().end(), result.chances.begin(),
                    near);
}

// The result of the moves, or the lead that an earlier count gave them.
Outcome ResultOf(const v1::GameRecord& record, const Game& game,
                 const State& end) {
  const float lead = record.result_score();
  if (record.count_version() >= game.count_version() ||
      !(std::abs(lead) <= kMaxScore))
    return end.Result();
  const float win = lead == 0 ? 0.5F : static_cast<float>(lead > 0);
  return {.chances = {win, 1 - win}, .score = lead};
}

// What the search expected before a move, if anything.
absl::StatusOr<std::optional<Outcome>> Expectation(const v1::GameRecord& record,
                                                   int move,
                                                   const Encoding& encoding) {
  Outcome expected;
  if (encoding.has_score) expected.score = record.expected_scores(move);
  bool sound = std::abs(expected.score) <= kMaxScore;
  float sum = 0;
  for (int i = 0; i < encoding.outcomes; ++i) {
    const float chance =
        record.expected_chances((move * encoding.outcomes) + i);
    sound &= chance >= -kTolerance;
    sum += expected.chances[i] = std::max(chance, 0.F);
  }
  if (sound && sum == 0) return std::nullopt;
  if (sound && std::abs(sum - 1) <= kTolerance) {
    for (float& chance : expected.chances) chance /= sum;
    return expected;
  }
  return BadMove(move, "has an expected outcome that is out of range");
}

Outcome Blend(const Outcome& from, const Outcome& to, float share) {
  Outcome blend{.score = std::lerp(from.score, to.score, share)};
  for (int i = 0; i < kMaxOutcomes; ++i) {
    blend.chances[i] = std::lerp(from.chances[i], to.chances[i], share);
  }
  return blend;
}

// A stored game may expect what cannot be. One that is cut off at a limit on
// its length may even end so, and then all that remains is as likely.
void DropRuledOut(const OutcomeSet& ruled_out, int outcomes, Outcome& target) {
  if (ruled_out.none()) return;
  float total = 0;
  for (int i = 0; i < outcomes; ++i) {
    constexpr float kLeast = 1e-20F;
    total += target.chances[i] =
        ruled_out[i] ? 0 : std::max(target.chances[i], kLeast);
  }
  for (float& chance : target.chances) chance /= total;
}

}  // namespace

absl::StatusOr<GameSamples> Replay(const v1::GameRecord& record,
                                   const Game& game, float lambda) {
  const Encoding& encoding = game.encoding();
  SPAR_RETURN_IF_ERROR(CheckSizes(record, game));
  GameSamples samples;
  SPAR_ASSIGN_OR_RETURN(const std::unique_ptr<State> state,
                        game.StartWith({.points = record.odds_points(),
                                        .moves = record.odds_moves()}));
  std::vector<OutcomeSet> ruled_out;
  SPAR_RETURN_IF_ERROR(
      PlayThrough(record, encoding, *state, samples, ruled_out));
  Outcome target = ResultOf(record, game, *state);
  if (!HasResult(record, target)) {
    return absl::InvalidArgumentError("its result is not that of its moves");
  }

  auto sample = samples.samples.rbegin();
  for (int move = record.moves_size() - 1; move >= 0; --move) {
    SPAR_ASSIGN_OR_RETURN(const std::optional<Outcome> expected,
                          Expectation(record, move, encoding));
    if (expected) target = Blend(*expected, target, lambda);
    if (record.policy_sizes(move) == 0) continue;
    sample->target =
        sample->first_to_move ? target : Opposite(target, encoding);
    DropRuledOut(ruled_out.back(), encoding.outcomes, sample->target);
    ruled_out.pop_back();
    ++sample;
  }
  return samples;
}

}  // namespace spar::learner
