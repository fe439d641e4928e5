#include "net/backends/cpu/pointwise.h"

#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "net/backends/cpu/pointwise.cc"
#include "hwy/foreach_target.h"  // Must come before the other vector headers.
#include "hwy/highway.h"
#include "net/backends/cpu/panel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace spar::net::cpu::HWY_NAMESPACE {

// Calls `visit` with the row, the column and the normalised panel of each
// point.
HWY_INLINE void ForEachPoint(const FeatureMap<float>& map, const Norm& norm,
                             int channel, const auto& visit) {
  const FeatureMap<float> panel = map.From(channel);
  const Floats scale = Floats::Load(&norm.scale[channel]);
  const Floats shift = Floats::Load(&norm.shift[channel]);
  for (int row = 0; row < panel.layout.height; ++row) {
    for (int column = 0; column < panel.layout.width; ++column) {
      visit(row, column,
            MulAdd(Floats::Load(panel.At(row, column, 0)), scale, shift));
    }
  }
}

template <typename T>
void Activate(const FeatureMap<float>& from, const Norm& norm,
              const FeatureMap<T>& to) {
  for (int channel = 0; channel < norm.channels(); channel += kPanel) {
    const FeatureMap<T> panel = to.From(channel);
    ForEachPoint(from, norm, channel,
                 [&](int row, int column, const Floats& x) HWY_ATTR {
                   StoreActivation(x, panel.At(row, column, 0));
                 });
  }
}

void Pool(const FeatureMap<float>& from, const Norm& norm,
          std::span<float> pooled) {
  const auto points =
      static_cast<float>(from.layout.height * from.layout.width);
  for (int channel = 0; channel < norm.channels(); channel += kPanel) {
    Floats sum = Floats::All(0);
    Floats most = sum;
    ForEachPoint(from, norm, channel, [&](int, int, const Floats& x) HWY_ATTR {
      sum = sum + Relu(x);
      most = Max(most, x);
    });
    (sum * Floats::All(1 / points)).Store(&pooled[channel]);
    most.Store(&pooled[norm.channels() + channel]);
  }
}

void Project(const FeatureMap<float>& from, const Norm& norm,
             std::span<const float> weights, std::span<float> products) {
  const int planes = static_cast<int>(weights.size()) / norm.channels();
  for (int plane = 0; plane < planes; ++plane) {
    for (int channel = 0; channel < norm.channels(); channel += kPanel) {
      const Floats weight =
          Floats::Load(&weights[(plane * norm.channels()) + channel]);
      size_t next = plane;
      ForEachPoint(
          from, norm, channel, [&](int, int, const Floats& x) HWY_ATTR {
            const float part = Total(Relu(x) * weight);
            products[next] = channel == 0 ? part : products[next] + part;
            next += planes;
          });
    }
  }
}

void AddProduct(std::span<const float> inputs, const Matrix& matrix,
                std::span<float> sums) {
  const size_t outputs = matrix.outputs;
  if (outputs == 0) return;
  const size_t rows = matrix.values.size() / outputs;
  size_t output = 0;
  for (; output + kPanel <= outputs; output += kPanel) {
    Floats sum = Floats::Load(&sums[output]);
    for (size_t row = 0; row < rows; ++row) {
      sum = MulAdd(Floats::All(inputs[row]),
                   Floats::Load(&matrix.values[(row * outputs) + output]), sum);
    }
    sum.Store(&sums[output]);
  }
  for (; output < outputs; ++output) {
    float sum = sums[output];
    for (size_t row = 0; row < rows; ++row)
      sum += inputs[row] * matrix.values[(row * outputs) + output];
    sums[output] = sum;
  }
}

}  // namespace spar::net::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spar::net::cpu {

template <typename T>
void Activate(const FeatureMap<float>& from, const Norm& norm,
              const FeatureMap<T>& to) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(Activate<T>)(from, norm, to);
}

template void Activate(const FeatureMap<float>&, const Norm&,
                       const FeatureMap<float>&);
template void Activate(const FeatureMap<float>&, const Norm&,
                       const FeatureMap<hwy::bfloat16_t>&);
template void Activate(const FeatureMap<float>&, const Norm&,
                       const FeatureMap<int16_t>&);
template void Activate(const FeatureMap<float>&, const Norm&,
                       const FeatureMap<uint8_t>&);

HWY_EXPORT(Pool);
void Pool(const FeatureMap<float>& from, const Norm& norm,
          std::span<float> pooled) {
  HWY_DYNAMIC_DISPATCH(Pool)(from, norm, pooled);
}

HWY_EXPORT(Project);
void Project(const FeatureMap<float>& from, const Norm& norm,
             std::span<const float> weights, std::span<float> products) {
  HWY_DYNAMIC_DISPATCH(Project)(from, norm, weights, products);
}

HWY_EXPORT(AddProduct);
void AddProduct(std::span<const float> inputs, const Matrix& matrix,
                std::span<float> sums) {
  HWY_DYNAMIC_DISPATCH(AddProduct)(inputs, matrix, sums);
}

void AddPooledBias(const Norm& norm, std::span<const float> pooled,
                   const Matrix& pool, Norm& biased) {
  biased.scale = norm.scale;
  biased.shift.assign(norm.channels(), 0);
  AddProduct(pooled, pool, biased.shift);
  for (int i = 0; i < norm.channels(); ++i)
    biased.shift[i] = (biased.shift[i] * norm.scale[i]) + norm.shift[i];
}

}  // namespace spar::net::cpu
#endif  // HWY_ONCE
