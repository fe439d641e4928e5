#ifndef SPAR_NET_BACKENDS_CPU_POINTWISE_H_
#define SPAR_NET_BACKENDS_CPU_POINTWISE_H_

// The layers that look at one point at a time, on the first board of a map.

#include <span>

#include "net/backends/cpu/feature_map.h"
#include "net/backends/cpu/folded_model.h"

namespace spar::net::cpu {

// Writes the activation of `from`, as float, hwy::bfloat16_t, int16_t or
// uint8_t. Integers are truncated, and stop at their largest activation.
template <typename T>
void Activate(const FeatureMap<float>& from, const Norm& norm,
              const FeatureMap<T>& to);

// Writes the mean of each activated channel, and then the maximum of each.
void Pool(const FeatureMap<float>& from, const Norm& norm,
          std::span<float> pooled);

// At each point in turn, writes the product of the activated channels with each
// row of `weights`.
void Project(const FeatureMap<float>& from, const Norm& norm,
             std::span<const float> weights, std::span<float> products);

// Adds the product of the front of `inputs` and the matrix to `sums`.
void AddProduct(std::span<const float> inputs, const Matrix& matrix,
                std::span<float> sums);

// Makes `biased` the activation `norm`, of an input to which the product of
// `pooled` and `pool` has been added.
void AddPooledBias(const Norm& norm, std::span<const float> pooled,
                   const Matrix& pool, Norm& biased);

}  // namespace spar::net::cpu

#endif  // SPAR_NET_BACKENDS_CPU_POINTWISE_H_
