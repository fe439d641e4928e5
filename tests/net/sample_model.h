#ifndef SPAR_TESTS_NET_SAMPLE_MODEL_H_
#define SPAR_TESTS_NET_SAMPLE_MODEL_H_

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "base/random.h"
#include "net/backends/select/probing.h"
#include "net/model/model.h"

namespace spar::net {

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

inline Model RandomlyShapedModel(Random& random) {
  const auto width = [&](int most) { return 16 * (1 + random.Below(most)); };
  const Encoding encoding{.height = 2 + random.Below(9),
                          .width = 2 + random.Below(9),
                          .planes = 1 + random.Below(32),
                          .globals = 1 + random.Below(20),
                          .policy_planes = 1 + random.Below(4),
                          .policy_extras = random.Below(3),
                          .outcomes = 2 + random.Below(5),
                          .has_score = random.Below(2) == 0,
                          .has_ownership = random.Below(2) == 0};
  Architecture architecture{.blocks = 1 + random.Below(3),
                            .channels = width(3),
                            .pool_every = random.Below(3),
                            .pool_channels = width(2),
                            .policy_channels = width(2),
                            .value_channels = width(3),
                            .value_hidden = width(4)};
  if (architecture.pool_every > 0)
    architecture.channels += architecture.pool_channels;
  return SampleModel(encoding, architecture, random());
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

}  // namespace spar::net

#endif  // SPAR_TESTS_NET_SAMPLE_MODEL_H_
