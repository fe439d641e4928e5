#include "net/model/architecture.h"

#include <functional>
#include <numeric>
#include <string_view>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "net/model/tensor_checks.h"

namespace spar::net {
namespace {

constexpr int kMaxBlocks = 64;
constexpr int kMaxWidth = 1024;

absl::Status CheckWidth(std::string_view field, int width) {
  if (width > 0 && width <= kMaxWidth && width % kChannelMultiple == 0)
    return absl::OkStatus();
  return BadInput(field, " is ", width, ", but must be a multiple of ",
                  kChannelMultiple, " from ", kChannelMultiple, " to ",
                  kMaxWidth);
}

}  // namespace

absl::Status CheckArchitecture(const Architecture& architecture) {
  SPAR_RETURN_IF_ERROR(
      CheckRange("blocks", architecture.blocks, 1, kMaxBlocks));
  SPAR_RETURN_IF_ERROR(
      CheckRange("pool_every", architecture.pool_every, 0, kMaxBlocks));
  SPAR_RETURN_IF_ERROR(CheckWidth("channels", architecture.channels));
  SPAR_RETURN_IF_ERROR(CheckWidth("pool_channels", architecture.pool_channels));
  SPAR_RETURN_IF_ERROR(
      CheckWidth("policy_channels", architecture.policy_channels));
  SPAR_RETURN_IF_ERROR(
      CheckWidth("value_channels", architecture.value_channels));
  SPAR_RETURN_IF_ERROR(CheckWidth("value_hidden", architecture.value_hidden));
  if (architecture.nnue && architecture.blocks < 2)
    return BadInput("blocks is 1, but an NNUE has at least 2 hidden layers");
  if (architecture.pool_every > 0 &&
      architecture.pool_channels >= architecture.channels) {
    return BadInput("pool_channels is ", architecture.pool_channels,
                    ", but must be less than channels (", architecture.channels,
                    ")");
  }
  return absl::OkStatus();
}

absl::Status CheckFits(const Architecture& architecture,
                       const Encoding& encoding) {
  if (!architecture.nnue ||
      (encoding.has_board() && !encoding.has_score && !encoding.has_ownership))
    return absl::OkStatus();
  return BadInput("an NNUE needs a board, and has no score or ownership");
}

std::string HiddenLayerName(int layer) {
  return absl::StrCat("hidden.", layer);
}

std::vector<TensorSpec> TensorSpecs(const Architecture& architecture,
                                    const Encoding& encoding) {
  using Kind = TensorSpec::Kind;
  std::vector<TensorSpec> specs;
  const auto weight = [&](std::string name, std::vector<int64_t> shape) {
    specs.push_back({std::move(name), std::move(shape), Kind::kWeight});
  };
  const auto linear = [&](const std::string& name, std::vector<int64_t> shape) {
    const int64_t outputs = shape.back();
    weight(name, std::move(shape));
    specs.push_back({name + "_bias", {outputs}, Kind::kBias});
  };
  const auto act = [&](const std::string& name, int64_t width) {
    specs.push_back({name + ".mean", {width}, Kind::kMean});
    specs.push_back({name + ".variance", {width}, Kind::kVariance});
    specs.push_back({name + ".scale", {width}, Kind::kScale});
    specs.push_back({name + ".bias", {width}, Kind::kBias});
  };

  if (architecture.IsMlpFor(encoding)) {
    int inputs = MlpInputs(encoding);
    for (int i = 0; i < architecture.blocks; ++i) {
      const int units =
          i == 0 ? architecture.channels : architecture.value_hidden;
      linear(HiddenLayerName(i), {std::exchange(inputs, units), units});
    }
    if (architecture.nnue)
      linear(kNnuePolicy, {architecture.channels, encoding.policy_size()});
    linear("value.outcomes", {inputs, encoding.outcomes});
    return specs;
  }

  const int trunk = architecture.channels;
  weight("stem.conv", {3, 3, encoding.planes, trunk});
  weight("stem.globals", {encoding.globals, trunk});
  for (int i = 0; i < architecture.blocks; ++i) {
    const std::string block = absl::StrCat("blocks.", i);
    const int pooled =
        architecture.IsPoolingBlock(i) ? architecture.pool_channels : 0;
    const int inner = trunk - pooled;
    act(block + ".act1", trunk);
    weight(block + ".conv1", {3, 3, trunk, inner});
    if (pooled > 0) {
      weight(block + ".convg", {3, 3, trunk, pooled});
      act(block + ".actg", pooled);
      weight(block + ".pool", {3, pooled, inner});
    }
    act(block + ".act2", inner);
    weight(block + ".conv2", {3, 3, inner, trunk});
  }
  act("trunk.act", trunk);

  const int policy = architecture.policy_channels;
  weight("policy.conv", {trunk, policy});
  weight("policy.convg", {trunk, policy});
  act("policy.actg", policy);
  weight("policy.pool", {3, policy, policy});
  act("policy.act", policy);
  weight("policy.points", {policy, encoding.policy_planes});
  if (encoding.policy_extras > 0)
    weight("policy.extras", {3, policy, encoding.policy_extras});

  const int value = architecture.value_channels;
  const int hidden = architecture.value_hidden;
  weight("value.conv", {trunk, value});
  act("value.act", value);
  linear("value.hidden", {3, value, hidden});
  linear("value.outcomes", {hidden, encoding.outcomes});
  if (encoding.has_score) linear("value.score", {hidden, 1});
  if (encoding.has_ownership) weight("value.ownership", {value, 1});
  return specs;
}

int64_t WeightCount(const Architecture& architecture,
                    const Encoding& encoding) {
  int64_t count = 0;
  for (const TensorSpec& spec : TensorSpecs(architecture, encoding)) {
    count += std::reduce(spec.shape.begin(), spec.shape.end(), int64_t{1},
                         std::multiplies());
  }
  return count;
}

int64_t WeightBytes(const Architecture& architecture,
                    const Encoding& encoding) {
  return int64_t{sizeof(float)} * WeightCount(architecture, encoding);
}

double EvaluationFlops(const Architecture& architecture,
                       const Encoding& encoding) {
  const auto is_at_each_point = [](std::string_view name) {
    return absl::StrContains(name, ".conv") || name == "policy.points" ||
           name == "value.ownership";
  };
  double flops = 0;
  for (const auto& [name, shape, kind] : TensorSpecs(architecture, encoding)) {
    if (kind != TensorSpec::Kind::kWeight) continue;
    const int64_t uses = is_at_each_point(name) ? encoding.points() : 1;
    flops +=
        std::reduce(shape.begin(), shape.end(), 2 * uses, std::multiplies());
  }
  return flops;
}

int64_t ActivationBytes(const Architecture& architecture,
                        const Encoding& encoding) {
  const int64_t blocks = architecture.blocks;
  if (architecture.IsMlpFor(encoding)) {
    return int64_t{sizeof(float)} *
           (MlpInputs(encoding) + encoding.policy_size() +
            architecture.channels + (blocks * architecture.value_hidden));
  }
  // Two maps for each block, the trunk's last, and two for its gradients.
  const int64_t trunk = ((2 * blocks) + 3) * architecture.channels;
  const int heads =
      2 * ((2 * architecture.policy_channels) + architecture.value_channels);
  constexpr int kInputsAndTargets = 64;
  return int64_t{sizeof(float)} * encoding.points() *
         (trunk + heads + kInputsAndTargets);
}

}  // namespace spar::net
