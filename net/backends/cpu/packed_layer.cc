#include "net/backends/cpu/packed_layer.h"

#include <algorithm>
#include <array>
#include <limits>
#include <span>

#include "net/backends/cpu/tiling.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "net/backends/cpu/packed_layer.cc"
#include "hwy/foreach_target.h"  // Must come before the other vector headers.
#include "hwy/highway.h"
#include "net/backends/cpu/panel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spar::net::cpu::HWY_NAMESPACE {

// Evaluates three taps, as a polynomial, at 0, 1, -1, 2 and infinity, and
// divides by what the other two transforms multiply by.
HWY_INLINE std::array<Floats, kPatchSide> TransformTaps(const Floats& a,
                                                        const Floats& b,
                                                        const Floats& c) {
  const Floats two = Floats::All(2);
  return {a * Floats::All(0.5F), (a + b + c) * Floats::All(-0.5F),
          (a - b + c) * Floats::All(-1.0F / 6),
          MulAdd(MulAdd(c, two, b), two, a) * Floats::All(1.0F / 6), c};
}

// Writes one panel of outputs, by position, input and output.
void TransformWeights(const Layer& layer, int channel, float* to) {
  const std::ptrdiff_t inputs = layer.inputs();
  for (int input = 0; input < inputs; ++input, to += kPanel) {
    const auto tap = [&](int i) HWY_ATTR {
      return Floats::Load(
          &layer.weights
               .values[(((i * inputs) + input) * layer.outputs()) + channel]);
    };
    if (layer.taps == 1) {
      tap(0).Store(to);
      continue;
    }
    const auto top = TransformTaps(tap(0), tap(1), tap(2));
    const auto middle = TransformTaps(tap(3), tap(4), tap(5));
    const auto bottom = TransformTaps(tap(6), tap(7), tap(8));
    for (int x = 0; x < kPatchSide; ++x) {
      const auto column = TransformTaps(top[x], middle[x], bottom[x]);
      SPAR_UNROLL
      for (int y = 0; y < kPatchSide; ++y)
        column[y].Store(to + (((y * kPatchSide) + x) * inputs * kPanel));
    }
  }
}

// For each output of a panel, the finest step in which its transformed weights
// fit 16 bits and its result fits 32. Sums on the way may wrap around.
void ChooseSteps(const Layer& layer, int channel,
                 std::span<const float> transformed, float* steps) {
  const Floats zero = Floats::All(0);
  Floats largest = Floats::All(1e-20F);
  for (size_t i = 0; i < transformed.size(); i += kPanel) {
    const Floats weight = Floats::Load(&transformed[i]);
    largest = Max(largest, Max(weight, zero - weight));
  }
  Floats positive = zero;
  Floats negative = zero;
  const std::vector<float>& weights = layer.weights.values;
  for (size_t i = channel; i < weights.size(); i += layer.outputs()) {
    const Floats weight = Floats::Load(&weights[i]);
    positive = positive + Relu(weight);
    negative = negative + Relu(zero - weight);
  }
  // The margin is for the rounding of the weights.
  constexpr float kMaxResult = 0.9F * std::numeric_limits<int32_t>::max();
  Max(largest * Floats::All(1.0F / (INT16_MAX - 1)),
      Max(positive, negative) * Floats::All(kMaxInt16Activation / kMaxResult))
      .Store(steps);
}

// Rounds to whole steps, and puts each two inputs side by side in a lane.
void RoundWeights(std::span<const float> transformed, const float* steps,
                  int16_t* to) {
  using Lanes = Panel<int32_t>;
  const Floats step = Floats::Load(steps);
  const Floats scale = Floats::Of([&](int i) HWY_ATTR {
    return hn::Div(hn::Set(Floats::kTag, 1), step[i]);
  });
  for (size_t at = 0; at < transformed.size(); at += 2 * kPanel) {
    const Floats even = Floats::Load(&transformed[at]) * scale;
    const Floats odd = Floats::Load(&transformed[at + kPanel]) * scale;
    Lanes::Of([&](int i) HWY_ATTR {
      return hn::Or(
          hn::And(hn::NearestInt(even[i]), hn::Set(Lanes::kTag, 0xffff)),
          hn::ShiftLeft<16>(hn::NearestInt(odd[i])));
    }).Store(reinterpret_cast<int32_t*>(to + at));
  }
}

}  // namespace spar::net::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spar::net::cpu {
namespace {

HWY_EXPORT(TransformWeights);
HWY_EXPORT(ChooseSteps);
HWY_EXPORT(RoundWeights);

size_t WeightsPerOutput(const Layer& layer) {
  return static_cast<size_t>(layer.taps == 1 ? 1 : kPositions) * layer.inputs();
}

}  // namespace

PackedLayer<float> PackFloat32(const Layer& layer) {
  const size_t each = WeightsPerOutput(layer);
  PackedLayer<float> packed{
      .norm = layer.norm,
      .weights = AlignedVector<float>(each * layer.outputs()),
      .unit = std::vector<float>(layer.outputs(), 1)};
  for (int channel = 0; channel < layer.outputs(); channel += kPanel)
    HWY_DYNAMIC_DISPATCH(TransformWeights)(layer, channel,
                                           &packed.weights[channel * each]);
  return packed;
}

PackedLayer<int16_t> PackInt16(const Layer& layer, float range) {
  const size_t each = WeightsPerOutput(layer);
  const float input_steps = kMaxInt16Activation / range;
  PackedLayer<int16_t> packed{
      .norm = InSteps(layer.norm, input_steps),
      .weights = AlignedVector<int16_t>(each * layer.outputs()),
      .unit = std::vector<float>(layer.outputs())};
  std::vector<float> transformed(each * kPanel);
  for (int channel = 0; channel < layer.outputs(); channel += kPanel) {
    float* steps = &packed.unit[channel];
    HWY_DYNAMIC_DISPATCH(TransformWeights)(layer, channel, transformed.data());
    HWY_DYNAMIC_DISPATCH(ChooseSteps)(layer, channel, transformed, steps);
    HWY_DYNAMIC_DISPATCH(RoundWeights)(transformed, steps,
                                       &packed.weights[channel * each]);
  }
  for (float& unit : packed.unit) unit /= input_steps;
  return packed;
}

}  // namespace spar::net::cpu
#endif  // HWY_ONCE
