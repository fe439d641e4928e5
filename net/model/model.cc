#include "net/model/model.h"

#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "net/model/tensor_checks.h"

namespace spar::net {
namespace {

// A weight's deviation, against that which keeps the variance through a ReLU.
// Blocks start close to the identity, and outputs close to uniform.
float InitialGain(std::string_view name) {
  for (const std::string_view output :
       {"policy.points", "policy.extras", kNnuePolicy, "value.outcomes",
        "value.score", "value.ownership"}) {
    if (name == output) return 0.1F;
  }
  if (name.ends_with(".conv2")) return 0.2F;
  if (name.ends_with(".pool") || name == "stem.globals") return 0.3F;
  return 1;
}

Tensor NewTensor(const TensorSpec& spec, Random& random) {
  using Kind = TensorSpec::Kind;
  const int64_t size = std::reduce(spec.shape.begin(), spec.shape.end(),
                                   int64_t{1}, std::multiplies());
  const bool unit = spec.kind == Kind::kScale || spec.kind == Kind::kVariance;
  Tensor tensor{spec.shape, std::vector<float>(size, unit ? 1 : 0)};
  if (spec.kind == Kind::kWeight && size > 0) {
    const int64_t inputs = size / spec.shape.back();
    const float deviation =
        InitialGain(spec.name) * std::sqrt(2 / static_cast<float>(inputs));
    for (float& value : tensor.values) value = deviation * random.Normal();
  }
  return tensor;
}

absl::Status CheckTensor(const TensorSpec& spec, const Tensor& tensor) {
  const auto& [shape, values] = tensor;
  if (std::ssize(values) !=
      std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies())) {
    return BadInput("tensor ", spec.name, " has ", values.size(),
                    " values, which is not its shape");
  }
  return CheckValues(spec, values);
}

absl::Status CheckProbes(const Probes& probes, const Encoding& encoding) {
  SPAR_RETURN_IF_ERROR(
      CheckRange("the number of probes", probes.count, 0, kMaxProbes));
  if (std::ssize(probes.points) != int64_t{probes.count} * encoding.points() ||
      std::ssize(probes.globals) != int64_t{probes.count} * encoding.globals) {
    return absl::InvalidArgumentError("the probes do not fit the encoding");
  }
  if (!AreFinite(probes.globals))
    return absl::InvalidArgumentError("a probe has a value that is not finite");
  return absl::OkStatus();
}

}  // namespace

Model NewModel(std::string game, const Encoding& encoding,
               const Architecture& architecture, Random& random) {
  Model model;
  model.game = std::move(game);
  model.origin = Model::kUntrained;
  model.encoding = encoding;
  model.architecture = architecture;
  for (const TensorSpec& spec : TensorSpecs(architecture, encoding))
    model.tensors[spec.name] = NewTensor(spec, random);
  return model;
}

absl::Status CheckEncoding(const Encoding& encoding) {
  SPAR_RETURN_IF_ERROR(
      CheckRange("outcomes", encoding.outcomes, 2, kMaxOutcomes));
  const Encoding boardless = {.version = encoding.version,
                              .globals = encoding.globals,
                              .outcomes = encoding.outcomes};
  if (encoding == boardless)
    return CheckRange("globals", encoding.globals, 1, kMaxVector);
  SPAR_RETURN_IF_ERROR(CheckRange("height", encoding.height, 1, kMaxSide));
  SPAR_RETURN_IF_ERROR(CheckRange("width", encoding.width, 1, kMaxSide));
  SPAR_RETURN_IF_ERROR(CheckRange("planes", encoding.planes, 1,
                                  std::numeric_limits<PointBits>::digits));
  SPAR_RETURN_IF_ERROR(CheckRange("globals", encoding.globals, 0, kMaxVector));
  SPAR_RETURN_IF_ERROR(
      CheckRange("policy_planes", encoding.policy_planes, 1, kMaxVector));
  return CheckRange("policy_extras", encoding.policy_extras, 0, kMaxVector);
}

absl::Status CheckModel(const Model& model) {
  SPAR_RETURN_IF_ERROR(CheckEncoding(model.encoding));
  SPAR_RETURN_IF_ERROR(CheckArchitecture(model.architecture));
  SPAR_RETURN_IF_ERROR(CheckFits(model.architecture, model.encoding));
  const std::vector<TensorSpec> specs =
      TensorSpecs(model.architecture, model.encoding);
  SPAR_RETURN_IF_ERROR(CheckShapes(specs, model.tensors));
  for (const TensorSpec& spec : specs)
    SPAR_RETURN_IF_ERROR(CheckTensor(spec, model.tensors.at(spec.name)));
  return CheckProbes(model.probes, model.encoding);
}

}  // namespace spar::net
