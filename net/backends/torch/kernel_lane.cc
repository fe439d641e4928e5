#include "net/backends/torch/kernel_lane.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include <algorithm>
#include <array>
#include <bit>
#include <initializer_list>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "net/backends/cpu/folded_model.h"
#include "net/backends/torch/gpu_driver.h"
#include "net/backends/torch/lane_rows.h"

namespace spar::net {
namespace {

// Lists the weights in the order in which the kernel takes them.
class WeightList {
 public:
  explicit WeightList(const cpu::FoldedModel& model) {
    Add({model.globals.values});
    AddConvolution(model.stem, /*taps=*/9);
    for (size_t i = 0; i + 1 < model.layers.size(); i += 2) {
      const cpu::Layer& first = model.layers[i];
      const cpu::Layer& second = model.layers[i + 1];
      AddLayer(first);
      Add({second.norm.scale, first.pool_norm.scale, second.norm.shift,
           first.pool_norm.shift, first.pool.values});
      AddConvolution(second.weights, second.taps);
    }
    AddLayer(model.layers.back());
    const cpu::HeadWeights& heads = model.heads;
    Add({heads.policy_norm.scale, heads.pool_norm.scale, heads.value_norm.scale,
         heads.policy_norm.shift, heads.pool_norm.shift, heads.value_norm.shift,
         heads.pool.values, heads.points, heads.ownership, heads.extras.values,
         heads.hidden_bias, heads.hidden.values, heads.results_bias,
         heads.results.values});
    // For the last fetch of all.
    convolutions_.push_back(at::zeros({16 * kernels::kMaxChannels}));
  }

  TorchTensors tensors() const {
    return {{"convolutions", at::cat(convolutions_).to(at::kHalf)},
            {"parameters", Borrow(parameters_).clone()}};
  }

 private:
  void Add(std::initializer_list<std::span<const float>> runs) {
    for (const std::span<const float> run : runs)
      parameters_.insert(parameters_.end(), run.begin(), run.end());
  }

  void AddLayer(const cpu::Layer& layer) {
    Add({layer.norm.scale, layer.norm.shift});
    AddConvolution(layer.weights, layer.taps);
  }

  // For each 16 inputs and 8 outputs, the fragments of a warp's 32 lanes.
  void AddConvolution(const cpu::Matrix& matrix, int taps) {
    const at::Tensor all =
        Borrow(matrix.values).view({taps, -1, matrix.outputs});
    convolutions_.push_back(
        at::constant_pad_nd(all, {0, 0, 0, -all.size(1) & 15})
            .view({-1, 2, 4, 2, matrix.outputs / 8, 8})
            .permute({0, 4, 5, 2, 1, 3})
            .flatten());
  }

  std::vector<at::Tensor> convolutions_;
  std::vector<float> parameters_;
};

std::string KernelType(const kernels::NetworkShape& shape) {
  const auto numbers =
      std::bit_cast<std::array<int, sizeof(shape) / sizeof(int)>>(shape);
  return absl::StrCat("Network<NetworkShape{", absl::StrJoin(numbers, ", "),
                      "}>");
}

class KernelLane final : public Lane {
 public:
  KernelLane(const Device& device, const kernels::NetworkShape& shape,
             const Encoding& board)
      : stream_(device.NewStream(Stream::Priority::kNormal)),
        kernel_(gpu_driver::LoadKernel(device.gpu->index, KernelType(shape),
                                       shape.shared_bytes())),
        multiprocessors_(device.gpu->multiprocessors),
        tile_boards_(shape.boards()),
        rows_(board, *stream_) {
    stream_->Run([&] {
      trunks_ =
          at::empty({multiprocessors_, kernels::kTileRows, shape.channels},
                    at::device(device.tensors()).dtype(at::kFloat));
    });
  }

  absl::Status Run(const DeviceWeights& weights,
                   std::span<const Request> requests) override {
    return RunTorch([&] {
      const kernels::NetworkArguments arguments = {
          .count = rows_.Gather(requests),
          .points = PointsOf(rows_["points"]).data(),
          .globals = rows_["globals"].data_ptr<float>(),
          .outputs = rows_["outputs"].data_ptr<float>(),
          .convolutions = (*weights)["convolutions"].data_ptr(),
          .parameters = (*weights)["parameters"].data_ptr<float>(),
          .trunks = trunks_.data_ptr<float>()};
      stream_->Run(
          [&] { kernel_.Launch(BlocksFor(arguments.count), &arguments); });
      stream_->Mark(0);
      stream_->Await(0);
      rows_.Scatter(requests);
    });
  }

 private:
  // A block keeps a multiprocessor to itself for far longer than any of the
  // hundreds of kernels in a training step, each of which would have to wait.
  int BlocksFor(int count) const {
    constexpr int kLanesShare = 6;
    const int most = Stream::UrgentlyAwaited()
                         ? std::max(multiprocessors_ / kLanesShare, 1)
                         : multiprocessors_;
    return std::min((count + tile_boards_ - 1) / tile_boards_, most);
  }

  std::unique_ptr<Stream> stream_;
  const gpu_driver::Kernel& kernel_;
  int multiprocessors_;
  int tile_boards_;
  LaneRows rows_;
  at::Tensor trunks_;
};

}  // namespace

TorchTensors KernelWeights(const Model& model, const Encoding& board) {
  return WeightList(cpu::Fold(model, board)).tensors();
}

std::unique_ptr<Lane> NewKernelLane(const Device& device,
                                    const kernels::NetworkShape& shape,
                                    const Encoding& board) {
  return std::make_unique<KernelLane>(device, shape, board);
}

}  // namespace spar::net
