#include "net/training/backprop/parameters.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "absl/log/check.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace spar::net {
namespace {

using Role = Parameter::Role;

int BlockOf(const TensorSpec& spec) {
  const std::vector<std::string_view> words = absl::StrSplit(spec.name, '.');
  int block = 0;
  return words[0] == "blocks" && spec.shape.size() == 4 &&
                 absl::SimpleAtoi(words[1], &block)
             ? block
             : Parameter::kNoBlock;
}

Role RoleOf(const TensorSpec& spec) {
  using Kind = TensorSpec::Kind;
  if (spec.kind == Kind::kMean || spec.kind == Kind::kVariance)
    return Role::kStatistic;
  if (spec.kind != Kind::kWeight) return Role::kScaleOrBias;
  const bool in_block = BlockOf(spec) != Parameter::kNoBlock;
  return in_block || spec.name.starts_with("hidden.") ? Role::kBlockConvolution
                                                      : Role::kWeight;
}

}  // namespace

ParameterLayout::ParameterLayout(const Architecture& architecture,
                                 const Encoding& encoding)
    : architecture_(architecture), encoding_(encoding) {
  for (const TensorSpec& spec : TensorSpecs(architecture, encoding)) {
    parameters_.push_back({spec.name, spec.shape, RoleOf(spec), BlockOf(spec)});
    if (spec.name == "policy.points")
      parameters_.push_back({"reply.points", spec.shape, Role::kWeight});
    if (spec.name == "policy.extras")
      parameters_.push_back({"reply.extras", spec.shape, Role::kWeight});
  }
  std::ranges::sort(parameters_, {}, [](const Parameter& parameter) {
    return std::tie(parameter.role, parameter.shape, parameter.name);
  });
  int64_t offset = 0;
  for (Parameter& parameter : parameters_) {
    parameter.offset = offset;
    parameter.size =
        std::accumulate(parameter.shape.begin(), parameter.shape.end(),
                        int64_t{1}, std::multiplies());
    offset += parameter.padded_size();
  }
}

const Parameter& ParameterLayout::Find(const std::string& name) const {
  const auto found = std::ranges::find(parameters_, name, &Parameter::name);
  CHECK(found != parameters_.end()) << name;
  return *found;
}

int64_t ParameterLayout::End(Role role) const {
  int64_t end = 0;
  for (const Parameter& parameter : parameters_) {
    if (parameter.role <= role) end += parameter.padded_size();
  }
  return end;
}

std::vector<float> ParameterLayout::Flatten(const NamedTensors& tensors) const {
  std::vector<float> values(size());
  for (const Parameter& parameter : parameters_) {
    const auto found = tensors.find(parameter.name);
    if (found == tensors.end()) continue;
    std::ranges::copy(found->second.values, values.begin() + parameter.offset);
  }
  return values;
}

NamedTensors ParameterLayout::Split(std::span<const float> values) const {
  NamedTensors tensors;
  for (const Parameter& parameter : parameters_) {
    const auto part = values.subspan(parameter.offset, parameter.size);
    tensors[parameter.name] = {parameter.shape, {part.begin(), part.end()}};
  }
  return tensors;
}

}  // namespace spar::net

namespace spar::net::backprop {
namespace {

// Calls visit(a part's place in `vector`, its columns of `joined`).
void ForEachPart(const Weights& weights, float* vector, const Matrix& joined,
                 auto visit) {
  int first = 0;
  for (const Parameter& part : weights.parts) {
    const int columns = static_cast<int>(part.shape.back());
    visit(Matrix{vector + part.offset, joined.rows, columns, columns},
          joined.Columns(first, columns));
    first += columns;
  }
}

}  // namespace

const Weights& WeightStore::Join(const std::vector<std::string>& names) {
  Weights& weights = all_.emplace_back();
  int inputs = 0;
  int outputs = 0;
  for (const std::string& name : names) {
    const Parameter& part = weights.parts.emplace_back(layout_.Find(name));
    inputs = static_cast<int>(part.size / part.shape.back());
    outputs += static_cast<int>(part.shape.back());
  }
  weights.values = Buffer(inputs, outputs);
  weights.transposed = Buffer(outputs, inputs);
  weights.gradient = Buffer(inputs, outputs);
  return weights;
}

void WeightStore::Load(std::span<const float> weights) const {
  for (const Weights& layer : all_) {
    ForEachPart(layer, const_cast<float*>(weights.data()), layer.values, Copy);
    Transpose(layer.values, layer.transposed);
    layer.gradient.Clear();
  }
}

void WeightStore::StoreRest(std::span<float> gradient) const {
  std::ranges::fill(gradient.subspan(layout_.End(Role::kBlockConvolution)),
                    0.0F);
  StoreBlock(Parameter::kNoBlock, gradient);
}

void WeightStore::StoreBlock(int block, std::span<float> gradient) const {
  for (const Weights& layer : all_) {
    if (layer.parts.front().block != block) continue;
    ForEachPart(
        layer, gradient.data(), layer.gradient,
        [](const Matrix& flat, const Matrix& part) { Copy(part, flat); });
  }
}

}  // namespace spar::net::backprop
