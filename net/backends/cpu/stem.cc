#include "net/backends/cpu/stem.h"

#include <algorithm>
#include <array>

#include "net/backends/cpu/pointwise.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "net/backends/cpu/stem.cc"
#include "hwy/foreach_target.h"  // Must come before the other vector headers.
#include "hwy/highway.h"
#include "net/backends/cpu/panel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spar::net::cpu::HWY_NAMESPACE {

void SumNeighbours(const float* sums, const int* starts,
                   std::span<const float> bias, FeatureMap<float> trunk) {
  const std::ptrdiff_t stride = trunk.layout.width + 2;
  for (int row = 0; row < trunk.layout.height; ++row) {
    for (int column = 0; column < trunk.layout.width; ++column) {
      const int* corner = starts + (row * stride) + column;
      std::array<std::ptrdiff_t, 9> taps;
      SPAR_UNROLL
      for (int tap = 0; tap < 9; ++tap)
        taps[tap] = corner[(tap / 3 * stride) + (tap % 3)];

      float* to = trunk.At(row, column, 0);
      for (size_t channel = 0; channel < bias.size(); channel += kPanel) {
        const float* panel = sums + (9 * channel);
        Floats sum = Floats::Load(&bias[channel]);
        SPAR_UNROLL
        for (int tap = 0; tap < 9; ++tap)
          sum = sum + Floats::Load(panel + taps[tap] + (tap * kPanel));
        sum.Store(to);
        to += trunk.layout.panel_stride;
      }
    }
  }
}

}  // namespace spar::net::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spar::net::cpu {
namespace {

constexpr size_t kMaxPatterns = 512;

HWY_EXPORT(SumNeighbours);

}  // namespace

Stem::Stem(const FoldedModel& model)
    : model_(&model),
      starts_(static_cast<size_t>(model.board.height + 2) *
              (model.board.width + 2)),
      bias_(model.channels()) {
  Forget();
}

void Stem::Evaluate(std::span<const PointBits> points,
                    std::span<const float> globals,
                    const FeatureMap<float>& trunk) {
  if (known_.size() > kMaxPatterns) Forget();
  const int width = model_->board.width;
  for (int row = 0; row < model_->board.height; ++row) {
    for (int column = 0; column < width; ++column) {
      const PointBits pattern = points[(row * width) + column];
      const auto found = known_.find(pattern);
      starts_[((row + 1) * (width + 2)) + column + 1] =
          found != known_.end() ? found->second : Learn(pattern);
    }
  }
  std::ranges::fill(bias_, 0);
  AddProduct(globals, model_->globals, bias_);
  HWY_DYNAMIC_DISPATCH(SumNeighbours)(sums_.data(), starts_.data(), bias_,
                                      trunk);
}

void Stem::Forget() {
  known_.clear();
  sums_.clear();
  Learn(0);  // For the border, whose starts stay 0.
}

int Stem::Learn(PointBits pattern) {
  const std::ptrdiff_t channels = model_->channels();
  const int planes = model_->board.planes;
  const int start = static_cast<int>(sums_.size());
  for (int channel = 0; channel < channels; channel += kPanel) {
    for (int tap = 0; tap < 9; ++tap) {
      std::array<float, kPanel> sum{};
      for (int plane = 0; plane < planes; ++plane) {
        if ((pattern >> plane & 1) == 0) continue;
        const float* weights =
            &model_->stem
                 .values[(((tap * planes) + plane) * channels) + channel];
        for (int i = 0; i < kPanel; ++i) sum[i] += weights[i];
      }
      sums_.insert(sums_.end(), sum.begin(), sum.end());
    }
  }
  known_[pattern] = start;
  return start;
}

}  // namespace spar::net::cpu
#endif  // HWY_ONCE
