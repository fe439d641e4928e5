#include "net/backends/torch/fused_norm.h"

#include <ATen/ops/empty_like.h>
#include <ATen/ops/zeros.h>
#include <torch/csrc/autograd/custom_function.h>

#include <bit>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "net/backends/cuda/kernels/arguments.h"
#include "net/model/architecture.h"

namespace spar::net {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

at::Tensor ChannelsLast(const at::Tensor& x) {
  return x.contiguous(at::MemoryFormat::ChannelsLast);
}

at::Tensor NewSums(const at::Tensor& scale) {
  return at::zeros({2, scale.numel()}, scale.options());
}

kernels::NormArguments ArgumentsFor(const at::Tensor& x,
                                    const at::Tensor& scale,
                                    const at::Tensor& bias,
                                    const at::Tensor& sums,
                                    const at::Tensor& result) {
  return {.rows = x.numel() / x.size(1),
          .channels = static_cast<int>(x.size(1)),
          .epsilon = kNormEpsilon,
          .input = x.data_ptr(),
          .result = result.data_ptr(),
          .scale = scale.data_ptr<float>(),
          .bias = bias.data_ptr<float>(),
          .sums = sums.data_ptr<float>()};
}

}  // namespace

struct FusedNorm::Function : torch::autograd::Function<Function> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& x,
                            const at::Tensor& scale, const at::Tensor& bias,
                            float* mean, float* variance,
                            const FusedNorm* norm) {
    const at::Tensor sums = NewSums(scale);
    at::Tensor output = at::empty_like(x);
    kernels::NormArguments arguments =
        ArgumentsFor(x, scale, bias, sums, output);
    arguments.mean = mean;
    arguments.variance = variance;
    norm->passes_[0]->Launch(norm->blocks_, &arguments);
    norm->passes_[1]->Launch(norm->blocks_, &arguments);
    context->save_for_backward({x, scale, bias, sums});
    context->saved_data["norm"] = std::bit_cast<int64_t>(norm);
    return output;
  }

  static variable_list backward(AutogradContext* context,
                                const variable_list& output_gradients) {
    const variable_list saved = context->get_saved_variables();
    const auto* norm =
        std::bit_cast<const FusedNorm*>(context->saved_data["norm"].toInt());
    const at::Tensor output_gradient = ChannelsLast(output_gradients[0]);
    const at::Tensor gradients = NewSums(saved[1]);
    const at::Tensor input_gradient = at::empty_like(saved[0]);
    kernels::NormArguments arguments =
        ArgumentsFor(saved[0], saved[1], saved[2], saved[3], input_gradient);
    arguments.output_gradient = output_gradient.data_ptr();
    arguments.gradients = gradients.data_ptr<float>();
    norm->passes_[2]->Launch(norm->blocks_, &arguments);
    norm->passes_[3]->Launch(norm->blocks_, &arguments);
    return {input_gradient, gradients[1], gradients[0], {}, {}, {}};
  }
};

FusedNorm::FusedNorm(const Gpu& gpu) : blocks_(2 * gpu.multiprocessors) {
  const auto load = [&](const char* pass) {
    return &gpu_driver::LoadKernel(gpu.index,
                                   absl::StrCat("Norm<NormPass::", pass, ">"),
                                   kernels::kNormSharedBytes);
  };
  passes_ = {load("kSums"), load("kOutput"), load("kGradientSums"),
             load("kInputGradient")};
}

at::Tensor FusedNorm::Apply(const at::Tensor& x, const at::Tensor& scale,
                            const at::Tensor& bias, const at::Tensor& mean,
                            const at::Tensor& variance) const {
  return Function::apply(ChannelsLast(x), scale, bias, mean.data_ptr<float>(),
                         variance.data_ptr<float>(), this);
}

}  // namespace spar::net
