#include "net/backends/onednn/primitive.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace spar::net::onednn {
namespace {

using Memory = dnnl::memory;
using Type = Memory::data_type;
using Format = Memory::format_tag;
using Output = cpu::Layer::Output;

void ScaleOutputs(cpu::Matrix& matrix, const std::vector<float>& factors) {
  for (size_t row = 0; row < matrix.values.size(); row += factors.size()) {
    for (size_t i = 0; i < factors.size(); ++i)
      matrix.values[row + i] *= factors[i];
  }
}

// Scales each output's weights up to `largest`, and returns the divisors that
// undo it.
std::vector<float> Stretch(cpu::Matrix& matrix, float largest) {
  std::vector<float> factors(matrix.outputs, 1e-20F);
  for (size_t row = 0; row < matrix.values.size(); row += factors.size()) {
    for (size_t i = 0; i < factors.size(); ++i)
      factors[i] = std::max(factors[i], std::abs(matrix.values[row + i]));
  }
  for (float& factor : factors) factor = largest / factor;
  ScaleOutputs(matrix, factors);
  return factors;
}

Memory Vector(const dnnl::engine& engine, const std::vector<float>& values) {
  Memory memory({{std::ssize(values)}, Type::f32, Format::x}, engine);
  std::ranges::copy(values, static_cast<float*>(memory.get_data_handle()));
  return memory;
}

dnnl::primitive_attr Attributes(Output output, Type activations) {
  dnnl::post_ops fused;
  if (output == Output::kResidual) fused.append_sum();
  if (output == Output::kActivated)
    fused.append_eltwise(dnnl::algorithm::eltwise_relu, 0, 0);
  dnnl::primitive_attr attributes;
  attributes.set_post_ops(fused);
  // Threads can then share the primitive.
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  if (activations == Type::u8) attributes.set_scales_mask(DNNL_ARG_WEIGHTS, 1);
  return attributes;
}

dnnl::convolution_forward::primitive_desc Describe(const dnnl::engine& engine,
                                                   const Encoding& board,
                                                   const cpu::Layer& layer,
                                                   Type activations) {
  const auto map = [&](int channels, Type type) {
    return Memory::desc({kGroupSize, channels, board.height, board.width}, type,
                        Format::nhwc);
  };
  const bool activated = layer.output == Output::kActivated;
  const int side = layer.taps == 1 ? 1 : 3;
  const Memory::dims padding = {side / 2, side / 2};
  return {engine,
          dnnl::prop_kind::forward_inference,
          dnnl::algorithm::convolution_direct,
          map(layer.inputs(), activations),
          Memory::desc({layer.outputs(), layer.inputs(), side, side},
                       activations == Type::u8 ? Type::s8 : activations,
                       Format::any),
          activated ? Memory::desc({layer.outputs()}, Type::f32, Format::x)
                    : Memory::desc(),
          map(layer.outputs(), activated ? activations : Type::f32),
          /*strides=*/{1, 1},
          padding,
          padding,
          Attributes(layer.output, activations)};
}

Memory Reorder(const dnnl::engine& engine, cpu::Matrix& weights,
               const Memory::desc& wanted) {
  Memory plain({wanted.get_dims(), Type::f32, Format::hwio}, engine,
               weights.values.data());
  Memory packed(wanted, engine);
  dnnl::stream stream(engine);
  dnnl::reorder(plain, packed).execute(stream, plain, packed);
  stream.wait();
  return packed;
}

}  // namespace

Primitive MakePrimitive(const dnnl::engine& engine,
                        const cpu::FoldedModel& model, int index,
                        const Quantisation& quantisation) {
  const cpu::Layer& layer = model.layers[index];
  Primitive primitive;
  primitive.norm = layer.norm;
  primitive.description =
      Describe(engine, model.board, layer, quantisation.activations);
  primitive.convolution = dnnl::convolution_forward(primitive.description);

  cpu::Matrix weights = layer.weights;
  if (layer.output == Output::kActivated) {
    cpu::Norm next = model.layers[index + 1].norm;
    for (float& scale : next.scale) scale *= quantisation.output_steps;
    for (float& shift : next.shift) shift *= quantisation.output_steps;
    ScaleOutputs(weights, next.scale);
    primitive.constants[DNNL_ARG_BIAS] = Vector(engine, next.shift);
  }
  if (quantisation.activations == Type::u8) {
    primitive.norm = InSteps(layer.norm, quantisation.input_steps);
    std::vector<float> units = Stretch(weights, quantisation.largest_weight);
    for (float& unit : units) unit = 1 / (unit * quantisation.input_steps);
    primitive.constants[DNNL_ARG_ATTR_SCALES | DNNL_ARG_WEIGHTS] =
        Vector(engine, units);
  }
  primitive.constants[DNNL_ARG_WEIGHTS] =
      Reorder(engine, weights, primitive.description.weights_desc());
  return primitive;
}

}  // namespace spar::net::onednn
