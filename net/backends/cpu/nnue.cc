#include "net/backends/cpu/nnue.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "net/backends/cpu/aligned_vector.h"
#include "net/backends/cpu/nnue_weights.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "net/backends/cpu/nnue.cc"
#include "hwy/foreach_target.h"  // Must come before highway.h.
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace spar::net::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<int16_t> kShorts;
constexpr hn::ScalableTag<int32_t> kInts;
constexpr hn::ScalableTag<float> kFloats;
constexpr int kShortLanes = hn::MaxLanes(kShorts);
constexpr int kIntLanes = hn::MaxLanes(kInts);

constexpr hn::CappedTag<uint8_t, 32> kBytes;
constexpr hn::FixedTag<uint16_t, 8> kPlaces;

// The places of each byte's bits, at the front.
alignas(16) constexpr auto kBitPlaces = [] {
  std::array<std::array<uint16_t, 8>, 256> places = {};
  for (unsigned byte = 0; byte < places.size(); ++byte) {
    int count = 0;
    for (unsigned left = byte; left != 0; left &= left - 1)
      places[byte][count++] = std::countr_zero(left);
  }
  return places;
}();

// Appends `first` plus the place of each bit, without a branch. It may write 8.
uint16_t* ListBits(uint8_t bits, int first, uint16_t* end) {
  hn::StoreU(hn::Add(hn::Load(kPlaces, kBitPlaces[bits].data()),
                     hn::Set(kPlaces, first)),
             kPlaces, end);
  return end + std::popcount(bits);
}

class NnueBackend final : public Backend, Evaluator {
 public:
  explicit NnueBackend(std::shared_ptr<const NnueWeights> shared)
      : shared_(std::move(shared)),
        weights_(*shared_),
        units_(weights_.units),
        hidden_(weights_.second.biases.size()),
        next_hidden_(hidden_.size()),
        added_(MlpInputs(weights_.encoding) + hn::MaxLanes(kPlaces)),
        removed_(added_.size()),
        globals_(weights_.encoding.globals) {
    sides_.fill(
        {std::vector<PointBits>(weights_.encoding.points()), weights_.biases});
  }

  absl::Status Submit(const Inputs& inputs, const Outputs& outputs) override {
    const Encoding& encoding = weights_.encoding;
    for (size_t i = 0; std::cmp_less(i, inputs.count); ++i) {
      const auto part = [i](auto values, size_t each) {
        return values.subspan(i * each, each);
      };
      Evaluate(0, part(inputs.points, encoding.points()),
               part(inputs.globals, encoding.globals),
               part(outputs.outcomes, encoding.outcomes));
      int index = 0;
      for (float& logit : part(outputs.policy, encoding.policy_size()))
        logit = PolicyLogit(index++);
    }
    return absl::OkStatus();
  }

  Evaluator* evaluator() override { return this; }

 private:
  // The last position of a side, and the first layer's sums over its planes.
  struct Accumulator {
    std::vector<PointBits> points;
    AlignedVector<int16_t> sums;
  };

  // The inputs that have become 1, and those that have become 0.
  struct Changes {
    std::span<const uint16_t> added;
    std::span<const uint16_t> removed;
  };

  struct Term {
    int32_t row;  // Its place among the weights.
    int16_t factor;
  };

  void Evaluate(int side, std::span<const PointBits> points,
                std::span<const float> globals,
                std::span<float> outcomes) override {
    Accumulator& last = sides_[side];
    FirstLayer(ListChanges(points, last.points.data()), ListGlobals(globals),
               last.sums.data());
    SecondLayer();
    for (size_t i = 0; i + 1 < weights_.rest.size(); ++i) {
      Apply(weights_.rest[i], next_hidden_.data());
      for (float& unit : next_hidden_) unit = std::max(unit, 0.0F);
      hidden_.swap(next_hidden_);
    }
    Apply(weights_.rest.back(), outcomes.data());
  }

  float PolicyLogit(int index) const override {
    const NnueWeights::WholeLayer& layer = weights_.policy;
    const int16_t* row = &layer.weights[index * units_.size()];
    auto sum = hn::Zero(kInts);
#pragma GCC unroll 4
    for (size_t unit = 0; unit < units_.size(); unit += kShortLanes) {
      sum = hn::Add(
          sum, hn::WidenMulPairwiseAdd(kInts, hn::Load(kShorts, &units_[unit]),
                                       hn::Load(kShorts, row + unit)));
    }
    return (static_cast<float>(hn::ReduceSum(kInts, sum)) *
            layer.scales[index]) +
           layer.biases[index];
  }

  Changes ListChanges(std::span<const PointBits> points, PointBits* last) {
    constexpr size_t kBlock = 64;
    const auto* now = reinterpret_cast<const uint8_t*>(points.data());
    const auto* before = reinterpret_cast<const uint8_t*>(last);
    const size_t size = points.size_bytes();
    const int planes = weights_.encoding.planes;
    uint16_t* added = added_.data();
    uint16_t* removed = removed_.data();
    for (size_t block = 0; block < size; block += kBlock) {
      uint64_t changed = 0;
      for (size_t at = block; at < std::min(block + kBlock, size);
           at += hn::MaxLanes(kBytes)) {
        const auto differs = hn::Ne(hn::LoadN(kBytes, now + at, size - at),
                                    hn::LoadN(kBytes, before + at, size - at));
        changed |= hn::BitsFromMask(kBytes, differs) << (at - block);
      }
      for (; changed != 0; changed &= changed - 1) {
        const size_t at = block + std::countr_zero(changed);
        const int first = static_cast<int>((at / sizeof(PointBits) * planes) +
                                           (at % sizeof(PointBits) * 8));
        added = ListBits(now[at] & ~before[at], first, added);
        removed = ListBits(before[at] & ~now[at], first, removed);
      }
    }
    std::ranges::copy(points, last);
    return {{added_.data(), added}, {removed_.data(), removed}};
  }

  std::span<const Term> ListGlobals(std::span<const float> globals) {
    constexpr float kOne = 32768;
    int row = static_cast<int>(weights_.rows.size()) -
              (static_cast<int>(globals.size()) * weights_.units);
    Term* end = globals_.data();
    for (const float global : globals) {
      const auto factor = static_cast<int16_t>(std::clamp(
          global * (kOne / NnueWeights::kLargestGlobal), 1 - kOne, kOne - 1));
      *end = {row, factor};
      end += factor != 0 ? 1 : 0;
      row += weights_.units;
    }
    return {globals_.data(), end};
  }

  void FirstLayer(const Changes& changes, std::span<const Term> globals,
                  int16_t* kept) {
    constexpr int kVectors = NnueWeights::kUnitStrip / kShortLanes;
    for (int first = 0; first < weights_.units;
         first += NnueWeights::kUnitStrip) {
      const int16_t* rows = &weights_.rows[first];
      int16_t* units = &units_[first];
      hn::Vec<decltype(kShorts)> sums[kVectors];
#pragma GCC unroll 16
      for (int i = 0; i < kVectors; ++i)
        sums[i] = hn::Load(kShorts, kept + first + (i * kShortLanes));
      const auto row_of = [&](size_t input, int i) HWY_ATTR {
        return hn::Load(kShorts,
                        rows + (input * units_.size()) + (i * kShortLanes));
      };
      for (const uint16_t input : changes.added) {
#pragma GCC unroll 16
        for (int i = 0; i < kVectors; ++i)
          sums[i] = hn::Add(sums[i], row_of(input, i));
      }
      for (const uint16_t input : changes.removed) {
#pragma GCC unroll 16
        for (int i = 0; i < kVectors; ++i)
          sums[i] = hn::Sub(sums[i], row_of(input, i));
      }
#pragma GCC unroll 16
      for (int i = 0; i < kVectors; ++i)
        hn::Store(sums[i], kShorts, kept + first + (i * kShortLanes));
      for (const auto [row, share] : globals) {
#pragma GCC unroll 16
        for (int i = 0; i < kVectors; ++i) {
          sums[i] = hn::SaturatedAdd(
              sums[i], hn::MulFixedPoint15(
                           hn::Load(kShorts, rows + row + (i * kShortLanes)),
                           hn::Set(kShorts, share)));
        }
      }
#pragma GCC unroll 16
      for (int i = 0; i < kVectors; ++i) {
        hn::Store(hn::Max(sums[i], hn::Zero(kShorts)), kShorts,
                  units + (i * kShortLanes));
      }
    }
  }

  void SecondLayer() {
    constexpr int kVectors = NnueWeights::kOutputStrip / kIntLanes;
    const NnueWeights::WholeLayer& layer = weights_.second;
    const int16_t* weights = layer.weights.data();
    for (size_t first = 0; first < hidden_.size();
         first += NnueWeights::kOutputStrip) {
      hn::Vec<decltype(kInts)> sums[kVectors];
#pragma GCC unroll 8
      for (auto& sum : sums) sum = hn::Zero(kInts);
#pragma GCC unroll 4
      for (size_t unit = 0; unit < units_.size(); unit += 2) {
        int32_t pair = 0;
        std::memcpy(&pair, &units_[unit], sizeof(pair));
        const auto pairs = hn::BitCast(kShorts, hn::Set(kInts, pair));
#pragma GCC unroll 8
        for (auto& sum : sums) {
          sum = hn::Add(sum, hn::WidenMulPairwiseAdd(
                                 kInts, pairs, hn::Load(kShorts, weights)));
          weights += kShortLanes;
        }
      }
#pragma GCC unroll 8
      for (int i = 0; i < kVectors; ++i) {
        const size_t at = first + (i * kIntLanes);
        const auto output = hn::MulAdd(hn::ConvertTo(kFloats, sums[i]),
                                       hn::Load(kFloats, &layer.scales[at]),
                                       hn::Load(kFloats, &layer.biases[at]));
        hn::Store(hn::ZeroIfNegative(output), kFloats, &hidden_[at]);
      }
    }
  }

  void Apply(const NnueWeights::RealLayer& layer, float* outputs) const {
    const float* weights = layer.weights.data();
    for (const float bias : layer.biases) {
      auto sum = hn::Zero(kFloats);
      for (int i = 0; i < layer.inputs; i += kIntLanes, weights += kIntLanes) {
        sum = hn::MulAdd(hn::Load(kFloats, &hidden_[i]),
                         hn::Load(kFloats, weights), sum);
      }
      *outputs++ = bias + hn::ReduceSum(kFloats, sum);
    }
  }

  std::shared_ptr<const NnueWeights> shared_;
  const NnueWeights& weights_;
  std::array<Accumulator, 2> sides_;
  AlignedVector<int16_t> units_;
  AlignedVector<float> hidden_;
  AlignedVector<float> next_hidden_;
  std::vector<uint16_t> added_;
  std::vector<uint16_t> removed_;
  std::vector<Term> globals_;
};

std::unique_ptr<Backend> NewNnueBackend(
    const std::shared_ptr<const NnueWeights>& weights) {
  return std::make_unique<NnueBackend>(weights);
}

}  // namespace
}  // namespace spar::net::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spar::net::cpu {
namespace {

class Nnue final : public Network {
 public:
  explicit Nnue(const Model& model)
      : weights_(std::make_shared<NnueWeights>(model)) {}

  std::unique_ptr<Backend> NewBackend() const override {
    HWY_EXPORT_T(Table, NewNnueBackend);
    return HWY_DYNAMIC_DISPATCH_T(Table)(weights_);
  }
  std::string backend_name() const override { return "nnue"; }
  std::string precision() const override { return "int16"; }

 private:
  std::shared_ptr<const NnueWeights> weights_;
};

}  // namespace

std::shared_ptr<const Network> MakeNnue(const Model& model) {
  return std::make_shared<Nnue>(model);
}

}  // namespace spar::net::cpu
#endif
