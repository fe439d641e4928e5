#include "net/torch/torch_network.h"

#include <c10/core/InferenceMode.h>

#include <array>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "net/torch/layers.h"
#include "net/torch/runtime.h"
#include "net/torch/torch_lane.h"

namespace spar {
namespace {

absl::StatusOr<at::ScalarType> ParsePrecision(std::string_view precision) {
  if (precision == "float32") return at::kFloat;
  if (precision == "bfloat16") return at::kBFloat16;
  if (precision == "float16") return at::kHalf;
  return absl::InvalidArgumentError(
      absl::StrCat("the precision is \"", precision,
                   "\", but libtorch has float32, bfloat16 and float16"));
}

// Evaluates each batch as it comes, and waits for the result.
class PlainBackend final : public Backend {
 public:
  explicit PlainBackend(std::shared_ptr<const TorchLayers> layers)
      : layers_(std::move(layers)) {}

  absl::Status Evaluate(const Inputs& inputs, const Outputs& outputs) override {
    if (inputs.count == 0) return absl::OkStatus();
    return RunTorch([&] {
      const c10::InferenceMode inference;
      const Encoding& board = layers_->board();
      const size_t count = inputs.count;
      const Heads heads =
          layers_->Run(Borrow(inputs.points.first(count * board.points()))
                           .to(layers_->device()),
                       Borrow(inputs.globals.first(count * board.globals))
                           .to(layers_->device()));
      Fetch(heads.policy, outputs.policy);
      Fetch(heads.outcomes, outputs.outcomes);
      Fetch(heads.score, outputs.score);
      Fetch(heads.ownership, outputs.ownership);
    });
  }

 private:
  static void Fetch(const at::Tensor& head, std::span<float> room) {
    if (!head.defined() || room.empty()) return;
    Borrow(room).narrow(0, 0, head.numel()).copy_(head.flatten());
  }

  std::shared_ptr<const TorchLayers> layers_;
};

class SharingBackend final : public Backend {
 public:
  explicit SharingBackend(std::shared_ptr<Batcher> batcher)
      : batcher_(std::move(batcher)) {}

  absl::Status Evaluate(const Inputs& inputs, const Outputs& outputs) override {
    return batcher_->Evaluate(inputs, outputs);
  }

 private:
  std::shared_ptr<Batcher> batcher_;
};

class TorchNetwork final : public Network {
 public:
  TorchNetwork(std::shared_ptr<const TorchLayers> layers,
               std::string_view precision, bool shared)
      : layers_(std::move(layers)), precision_(precision) {
    if (!shared) return;
    batcher_ = std::make_shared<Batcher>(
        layers_->board(),
        std::array{NewTorchLane(layers_), NewTorchLane(layers_)});
  }

  std::unique_ptr<Backend> NewBackend() const override {
    if (batcher_ != nullptr) return std::make_unique<SharingBackend>(batcher_);
    return std::make_unique<PlainBackend>(layers_);
  }
  std::string backend_name() const override { return "libtorch"; }
  std::string precision() const override { return precision_; }

 private:
  std::shared_ptr<const TorchLayers> layers_;
  std::shared_ptr<Batcher> batcher_;
  std::string precision_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<const Network>> MakeTorchNetwork(
    const Model& model, const Encoding& board, std::string_view device,
    std::string_view precision, Batching batching) {
  SPAR_ASSIGN_OR_RETURN(const at::Device place, FindTorchDevice(device));
  SPAR_ASSIGN_OR_RETURN(const at::ScalarType type, ParsePrecision(precision));
  const bool shared = batching == Batching::kByDevice
                          ? place.is_cuda()
                          : batching == Batching::kShared;
  std::shared_ptr<const Network> network;
  SPAR_RETURN_IF_ERROR(RunTorch([&] {
    TorchTensors weights;
    for (const auto& [name, tensor] : model.tensors) {
      weights[name] =
          Borrow(tensor.values).view(tensor.shape).clone().to(place);
    }
    network = std::make_shared<TorchNetwork>(
        std::make_shared<TorchLayers>(model.architecture, board,
                                      std::move(weights), type,
                                      TorchLayers::Statistics::kStored),
        precision, shared);
  }));
  return network;
}

}  // namespace spar
