#include "net/model/grow.h"

#include <algorithm>
#include <string_view>

#include "base/status.h"

namespace spar::net {
namespace {

absl::Status CheckGrowth(const Architecture& from, const Architecture& to) {
  SPAR_RETURN_IF_ERROR(CheckArchitecture(to));
  if (to.nnue != from.nnue)
    return BadInput("a growing network cannot change nnue");
  if (to.pool_every != from.pool_every) {
    return BadInput("a growing network cannot change pool_every from ",
                    from.pool_every, " to ", to.pool_every);
  }
  absl::Status status;
  const auto check = [&](std::string_view field, int before, int after) {
    if (after >= before) return;
    status.Update(BadInput("a growing network cannot shrink ", field, " from ",
                           before, " to ", after));
  };
  check("blocks", from.blocks, to.blocks);
  check("channels", from.channels, to.channels);
  check("policy_channels", from.policy_channels, to.policy_channels);
  check("value_channels", from.value_channels, to.value_channels);
  check("value_hidden", from.value_hidden, to.value_hidden);
  if (from.pool_every > 0) {
    check("pool_channels", from.pool_channels, to.pool_channels);
    check("channels less pool_channels", from.channels - from.pool_channels,
          to.channels - to.pool_channels);
  }
  return status;
}

// Puts `old` in the corner of `grown`, and cuts new inputs off old outputs.
// Only the last two dimensions differ; a vector counts as one row.
void Embed(const Tensor& old, Tensor& grown) {
  const auto inputs = [](const Tensor& tensor) {
    return tensor.shape.size() > 1 ? tensor.shape[tensor.shape.size() - 2] : 1;
  };
  const int64_t old_outputs = old.shape.back();
  const int64_t outputs = grown.shape.back();
  auto source = old.values.begin();
  for (int64_t row = 0; row * outputs < std::ssize(grown.values); ++row) {
    const auto target = grown.values.begin() + (row * outputs);
    if (row % inputs(grown) < inputs(old)) {
      std::copy_n(source, old_outputs, target);
      source += old_outputs;
    } else {
      std::fill_n(target, old_outputs, 0);
    }
  }
}

}  // namespace

absl::StatusOr<Model> GrowModel(const Model& model, const Architecture& larger,
                                Random& random) {
  SPAR_RETURN_IF_ERROR(CheckModel(model));
  SPAR_RETURN_IF_ERROR(CheckGrowth(model.architecture, larger));
  if (larger.IsMlpFor(model.encoding) &&
      larger.blocks != model.architecture.blocks) {
    return BadInput("an MLP grows only wider, and cannot change blocks from ",
                    model.architecture.blocks, " to ", larger.blocks);
  }
  Model grown = NewModel(model.game, model.encoding, larger, random);
  grown.origin = model.origin;
  grown.probes = model.probes;
  for (auto& [name, tensor] : grown.tensors) {
    if (const auto old = model.tensors.find(name); old != model.tensors.end()) {
      Embed(old->second, tensor);
    } else if (name.ends_with(".conv2")) {
      std::ranges::fill(tensor.values, 0);
    }
  }
  return grown;
}

}  // namespace spar::net
