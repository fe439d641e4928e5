#include "net/backends/torch/torch_network.h"

#include <c10/core/InferenceMode.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/base/no_destructor.h"
#include "absl/synchronization/mutex.h"
#include "base/core_budget.h"
#include "base/status.h"
#include "net/backends/torch/fused_layers.h"
#include "net/backends/torch/layers.h"
#include "net/backends/torch/packed_tensors.h"
#include "net/backends/torch/runtime.h"
#include "net/backends/torch/torch_lane.h"

namespace spar::net {
namespace {

absl::StatusOr<at::ScalarType> ParsePrecision(std::string_view precision) {
  if (precision == "float32") return at::kFloat;
  if (precision == "bfloat16") return at::kBFloat16;
  if (precision == "float16") return at::kHalf;
  return BadInput("the precision is \"", precision,
                  "\", but libtorch has float32, bfloat16 and float16");
}

class TorchNetwork : public Network {
 public:
  TorchNetwork(const Device& device, std::string_view precision)
      : device_(device.name()), precision_(precision) {}

  std::string backend_name() const override { return "libtorch"; }
  std::string precision() const override { return precision_; }
  std::string device() const override { return device_; }

 private:
  std::string device_;
  std::string precision_;
};

// Evaluates each batch as it comes, and waits for the result.
class PlainBackend final : public Backend {
 public:
  explicit PlainBackend(std::shared_ptr<const TorchLayers> layers)
      : layers_(std::move(layers)) {}

  absl::Status Submit(const Inputs& inputs, const Outputs& outputs) override {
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

class PlainNetwork final : public TorchNetwork {
 public:
  PlainNetwork(const Model& model, const Encoding& board, const Device& device,
               std::string_view precision, at::ScalarType type)
      : TorchNetwork(device, precision),
        layers_(std::make_shared<TorchLayers>(
            model.architecture, board, TensorsOf(model, device.tensors()), type,
            TorchLayers::Statistics::kStored)) {}

  std::unique_ptr<Backend> NewBackend() const override {
    return std::make_unique<PlainBackend>(layers_);
  }

 private:
  std::shared_ptr<const TorchLayers> layers_;
};

// All that a graph depends on.
struct GraphShape {
  std::string device;
  Architecture architecture;
  Encoding board;
  at::ScalarType type;

  bool operator==(const GraphShape&) const = default;
};

std::shared_ptr<Batcher> SharedBatcher(const Device& device,
                                       const GraphShape& shape,
                                       const TorchTensors& weights) {
  // One lane's copies and small kernels overlap with the other's convolutions.
  constexpr int kLanes = 2;
  using Entry = std::pair<GraphShape, std::weak_ptr<Batcher>>;
  static absl::NoDestructor<std::vector<Entry>> entries;
  static absl::NoDestructor<absl::Mutex> mutex;

  const absl::MutexLock lock(*mutex);
  std::erase_if(*entries, [](const Entry& e) { return e.second.expired(); });
  for (const auto& [other, known] : *entries) {
    if (other != shape) continue;
    if (std::shared_ptr<Batcher> batcher = known.lock()) return batcher;
  }
  std::vector<std::unique_ptr<Lane>> lanes(kLanes);
  for (std::unique_ptr<Lane>& lane : lanes)
    lane = NewTorchLane(device, shape.architecture, shape.board, weights);
  auto batcher = std::make_shared<Batcher>(
      shape.board, LaneCapacity(shape.board), std::move(lanes));
  entries->emplace_back(shape, batcher);
  return batcher;
}

class RecordedNetwork final : public TorchNetwork {
 public:
  RecordedNetwork(const Model& model, const Encoding& board,
                  const Device& device, std::string_view precision,
                  at::ScalarType type)
      : TorchNetwork(device, precision) {
    const TorchTensors weights = FuseWeights(model, board, type);
    batcher_ = SharedBatcher(
        device, {device.name(), model.architecture, board, type}, weights);
    weights_ = std::make_shared<PackedTensors>(
        PackedTensors::Upload(weights, device.tensors()));
  }

  std::unique_ptr<Backend> NewBackend() const override;
  bool asynchronous() const override { return true; }

  const std::shared_ptr<Batcher>& batcher() const { return batcher_; }
  const DeviceWeights& weights() const { return weights_; }

 private:
  std::shared_ptr<Batcher> batcher_;
  DeviceWeights weights_;
};

class RecordedBackend final : public Backend {
 public:
  explicit RecordedBackend(const RecordedNetwork& network)
      : batcher_(network.batcher()), weights_(network.weights()) {}
  ~RecordedBackend() override { batcher_->Await(ticket_).IgnoreError(); }

  absl::Status Submit(const Inputs& inputs, const Outputs& outputs) override {
    batcher_->Submit(weights_, {inputs, outputs}, ticket_);
    return absl::OkStatus();
  }

  absl::Status Collect() override {
    std::optional<CoreBudget::Pause> pause;
    if (!batcher_->IsDone(ticket_)) pause.emplace();
    return batcher_->Await(ticket_);
  }

  bool TakeWeights(const Network& network) override {
    const auto* next = dynamic_cast<const RecordedNetwork*>(&network);
    if (next == nullptr || next->batcher() != batcher_) return false;
    weights_ = next->weights();
    return true;
  }

 private:
  std::shared_ptr<Batcher> batcher_;
  DeviceWeights weights_;
  Batcher::Ticket ticket_;
};

std::unique_ptr<Backend> RecordedNetwork::NewBackend() const {
  return std::make_unique<RecordedBackend>(*this);
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Network>> MakeTorchNetwork(
    const Model& model, const Encoding& board, std::string_view device,
    std::string_view precision, Execution execution) {
  SPAR_ASSIGN_OR_RETURN(const Device place, Device::Find(device));
  SPAR_ASSIGN_OR_RETURN(const at::ScalarType type, ParsePrecision(precision));
  std::shared_ptr<const Network> network;
  SPAR_RETURN_IF_ERROR(RunTorch([&] {
    if (place.Records(execution)) {
      network = std::make_shared<RecordedNetwork>(model, board, place,
                                                  precision, type);
    } else {
      network =
          std::make_shared<PlainNetwork>(model, board, place, precision, type);
    }
  }));
  return network;
}

}  // namespace spar::net
