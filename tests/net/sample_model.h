#ifndef SPAR_TESTS_NET_SAMPLE_MODEL_H_
#define SPAR_TESTS_NET_SAMPLE_MODEL_H_

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "base/random.h"
#include "net/model.h"
#include "net/select/probing.h"

namespace spar {

inline Encoding SampleEncoding(int height, int width) {
  return {.version = 1,
          .height = height,
          .width = width,
          .planes = 14,
          .globals = 5,
          .policy_planes = 1,
          .policy_extras = 1,
          .outcomes = 2,
          .has_score = true,
          .has_ownership = true};
}

// A random network in which every tensor matters, and its random probes.
inline Model SampleModel(const Encoding& encoding,
                         const Architecture& architecture, uint64_t seed) {
  using Kind = TensorSpec::Kind;
  Random random(seed);
  Model model = NewModel("sample", encoding, architecture, random);
  for (const TensorSpec& spec : TensorSpecs(architecture, encoding)) {
    std::vector<float>& values = model.tensors.at(spec.name).values;
    const float inputs = static_cast<float>(values.size()) /
                         static_cast<float>(spec.shape.back());
    for (float& value : values) {
      if (spec.kind == Kind::kWeight) {
        value = (random.Uniform() - 0.5F) * std::sqrt(12 / inputs);
      } else if (spec.kind == Kind::kVariance) {
        value = 0.5F + random.Uniform();
      } else if (spec.kind == Kind::kScale) {
        value =
            random.Below(8) == 0 ? -random.Uniform() : 0.5F + random.Uniform();
      } else {
        value = random.Uniform() - 0.5F;
      }
    }
  }
  model.probes = ProbesFor(model, encoding);
  return model;
}

// The largest difference in any output, as a share of the largest output.
inline float Gap(const Answers& exact, const Answers& rough) {
  float gap = 0;
  float largest = 0;
  for (const auto part : {&Answers::policy, &Answers::outcomes, &Answers::score,
                          &Answers::ownership}) {
    for (size_t i = 0; i < (exact.*part).size(); ++i) {
      const float difference = std::abs((exact.*part)[i] - (rough.*part).at(i));
      if (std::isnan(difference)) return INFINITY;
      gap = std::max(gap, difference);
      largest = std::max(largest, std::abs((exact.*part)[i]));
    }
  }
  return gap / largest;
}

}  // namespace spar

#endif  // SPAR_TESTS_NET_SAMPLE_MODEL_H_
