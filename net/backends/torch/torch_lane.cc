#include "net/backends/torch/torch_lane.h"

#include <ATen/ops/empty.h>

#include <algorithm>
#include <bit>
#include <optional>

#include "net/backends/torch/fused_layers.h"
#include "net/backends/torch/packed_tensors.h"

namespace spar::net {
namespace {

// 16, 32, 64, 128, 256, 384, 512, 768 and so on. The time of a small batch
// hardly depends on its size.
int PaddedSize(int count) {
  const int power = std::bit_ceil<unsigned>(std::max(count, 16));
  return power > 256 && count <= power / 4 * 3 ? power / 4 * 3 : power;
}

// A row for each position. Only the shapes and types count.
TorchTensors RowsFor(const Encoding& board) {
  const auto rows = [&](int width, at::ScalarType type) {
    return at::empty({LaneCapacity(board), width}, type);
  };
  return {{"points", rows(board.points(), at::kInt)},
          {"globals", rows(board.globals, at::kFloat)},
          {"outputs", rows(FusedLayers::RowSize(board), at::kFloat)}};
}

at::Tensor Top(const at::Tensor& rows, int count) {
  return rows.narrow(0, 0, count);
}

class TorchLane final : public Lane {
 public:
  TorchLane(const Device& device, const Architecture& architecture,
            const Encoding& board, const TorchTensors& weights)
      : board_(board), stream_(device.NewStream(Stream::Priority::kNormal)) {
    host_.emplace(RowsFor(board), *stream_);
    stream_->Run([&] {
      rows_.emplace(host_->tensors(), device.tensors());
      weights_.emplace(weights, device.tensors());
    });
    layers_.emplace(architecture, board, weights_->tensors());
  }

  absl::Status Run(const DeviceWeights& weights,
                   std::span<const Request> requests) override {
    return RunTorch([&] {
      Evaluate(weights, Gather(requests));
      Scatter(requests);
    });
  }

 private:
  // Returns the number of positions.
  int Gather(std::span<const Request> requests) const {
    auto points = PointsOf((*host_)["points"]).begin();
    auto globals = ValuesOf((*host_)["globals"]).begin();
    int count = 0;
    for (const auto& [inputs, outputs] : requests) {
      points = std::ranges::copy(inputs.points, points).out;
      globals = std::ranges::copy(inputs.globals, globals).out;
      count += inputs.count;
    }
    return count;
  }

  void Evaluate(const DeviceWeights& weights, int count) {
    const PackedTensors& host = *host_;
    const PackedTensors& rows = *rows_;
    const auto copy = [count](const at::Tensor& from, const at::Tensor& to) {
      Top(to, count).copy_(Top(from, count), /*non_blocking=*/true);
    };
    stream_->Run([&] {
      if (weights != source_) weights_->CopyFrom(*weights);
      source_ = weights;
      copy(host["points"], rows["points"]);
      copy(host["globals"], rows["globals"]);
    });
    // The padding holds earlier positions, whose results nobody reads.
    const int padded = PaddedSize(count);
    stream_->Replay(padded, [&] {
      layers_->Run(Top(rows["points"], padded), Top(rows["globals"], padded),
                   Top(rows["outputs"], padded));
    });
    stream_->Run([&] { copy(rows["outputs"], host["outputs"]); });
    stream_->Mark(0);
    stream_->Await(0);
  }

  void Scatter(std::span<const Request> requests) const {
    auto next = ValuesOf((*host_)["outputs"]).begin();
    for (const auto& [inputs, outputs] : requests) {
      for (int i = 0; i < inputs.count; ++i) {
        const auto take = [&](std::span<float> head, int width) {
          if (!head.empty())
            std::copy_n(next, width, head.begin() + (i * width));
          next += width;
        };
        take(outputs.policy, board_.policy_size());
        take(outputs.outcomes, board_.outcomes);
        take(outputs.score, board_.has_score ? 1 : 0);
        take(outputs.ownership, board_.has_ownership ? board_.points() : 0);
      }
    }
  }

  Encoding board_;
  std::optional<PackedTensors> host_;
  std::optional<PackedTensors> rows_;  // The same, on the device.
  std::optional<PackedTensors> weights_;
  DeviceWeights source_;  // Of what `weights_` holds.
  std::optional<FusedLayers> layers_;
  // Last, so that its work has ended before the tensors go.
  std::unique_ptr<Stream> stream_;
};

}  // namespace

int LaneCapacity(const Encoding& board) {
  constexpr int kPointsInBatch = 1 << 18;
  constexpr int kFewestPoints = 32;
  return std::bit_floor<unsigned>(kPointsInBatch /
                                  std::max(board.points(), kFewestPoints));
}

std::unique_ptr<Lane> NewTorchLane(const Device& device,
                                   const Architecture& architecture,
                                   const Encoding& board,
                                   const TorchTensors& weights) {
  return std::make_unique<TorchLane>(device, architecture, board, weights);
}

}  // namespace spar::net
