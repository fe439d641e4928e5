#include "net/torch/torch_lane.h"

#include <ATen/ops/zeros.h>
#include <c10/core/InferenceMode.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "net/torch/replayer.h"
#include "net/torch/runtime.h"

namespace spar {
namespace {

constexpr int kSmallestBatch = 16;
constexpr int kLaneCapacity = 2048;

// 16, 24, 32, 48, 64 and so on.
int PaddedSize(int count) {
  const int size = std::max(count, kSmallestBatch);
  const int power = static_cast<int>(std::bit_ceil<unsigned>(size));
  return size <= power / 4 * 3 ? power / 4 * 3 : power;
}

// For a device that has finished each operation by the time it returns.
class DirectReplayer final : public Replayer {
 public:
  void Run(int /*key*/, const Work& work) override {
    work.upload();
    work.compute();
    work.download();
  }
};

std::unique_ptr<Replayer> NewReplayer([[maybe_unused]] at::Device device) {
#ifdef SPAR_CUDA
  if (device.is_cuda()) return NewCudaReplayer(device);
#endif
  return std::make_unique<DirectReplayer>();
}

// A row for each position, on the host and again on the device.
struct Mirrored {
  Mirrored(int columns, at::ScalarType type, at::Device place)
      : host(at::zeros({kLaneCapacity, columns},
                       at::dtype(type).pinned_memory(place.is_cuda()))),
        device(at::zeros({kLaneCapacity, columns},
                         at::dtype(type).device(place))) {}

  static at::Tensor Top(const at::Tensor& rows, int count) {
    return rows.narrow(0, 0, count);
  }

  void Upload(int count) const {
    Top(device, count).copy_(Top(host, count), /*non_blocking=*/true);
  }
  void Download(int count) const {
    Top(host, count).copy_(Top(device, count), /*non_blocking=*/true);
  }
  void Set(const at::Tensor& rows) const {
    if (rows.defined()) device.narrow(0, 0, rows.size(0)).copy_(rows);
  }

  at::Tensor host;
  at::Tensor device;
};

class TorchLane final : public Lane {
 public:
  TorchLane(std::shared_ptr<const TorchLayers> layers, const Encoding& board,
            at::Device device)
      : layers_(std::move(layers)),
        points_(board.points(), at::kInt, device),
        globals_(board.globals, at::kFloat, device),
        policy_(board.policy_size(), at::kFloat, device),
        outcomes_(board.outcomes, at::kFloat, device),
        score_(board.has_score ? 1 : 0, at::kFloat, device),
        ownership_(board.has_ownership ? board.points() : 0, at::kFloat,
                   device),
        replayer_(NewReplayer(device)) {}

  Room room() const override {
    return {kLaneCapacity,
            {static_cast<PointBits*>(points_.host.data_ptr()),
             static_cast<size_t>(points_.host.numel())},
            ValuesOf(globals_.host),
            {ValuesOf(policy_.host), ValuesOf(outcomes_.host),
             ValuesOf(score_.host), ValuesOf(ownership_.host)}};
  }

  absl::Status Run(int count) override {
    const int padded = PaddedSize(count);
    const auto upload = [&] {
      points_.Upload(count);
      globals_.Upload(count);
    };
    // The padding holds earlier positions, whose results nobody reads.
    const auto compute = [&] {
      const Heads heads = layers_->Run(Mirrored::Top(points_.device, padded),
                                       Mirrored::Top(globals_.device, padded));
      policy_.Set(heads.policy);
      outcomes_.Set(heads.outcomes);
      score_.Set(heads.score);
      ownership_.Set(heads.ownership);
    };
    const auto download = [&] {
      for (const Mirrored* head : {&policy_, &outcomes_, &score_, &ownership_})
        head->Download(count);
    };
    return RunTorch([&] {
      const c10::InferenceMode inference;
      replayer_->Run(padded, {upload, compute, download});
    });
  }

 private:
  std::shared_ptr<const TorchLayers> layers_;
  Mirrored points_;
  Mirrored globals_;
  Mirrored policy_;
  Mirrored outcomes_;
  Mirrored score_;
  Mirrored ownership_;
  std::unique_ptr<Replayer> replayer_;
};

}  // namespace

std::unique_ptr<Lane> NewTorchLane(std::shared_ptr<const TorchLayers> layers) {
  const TorchLayers& network = *layers;
  return std::make_unique<TorchLane>(std::move(layers), network.board(),
                                     network.device());
}

}  // namespace spar
