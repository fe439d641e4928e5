#include "net/backends/cpu/winograd_network.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include "base/status.h"
#include "net/backends/cpu/aligned_vector.h"
#include "net/backends/cpu/forward_pass.h"
#include "net/backends/cpu/packed_layer.h"
#include "net/backends/cpu/pointwise.h"
#include "net/backends/cpu/tiling.h"
#include "net/backends/cpu/winograd.h"

namespace spar::net::cpu {
namespace {

// Play meets larger activations than a few probes do.
constexpr float kHeadroom = 3;
// The peak of a layer that the probes leave silent.
constexpr float kLeastPeak = 1e-3F;

template <typename T>
using PackedLayers = std::shared_ptr<const std::vector<PackedLayer<T>>>;

template <typename T>
class WinogradNetwork final : public FoldedNetwork {
 public:
  WinogradNetwork(std::shared_ptr<const FoldedModel> model,
                  PackedLayers<T> layers)
      : FoldedNetwork(std::move(model)), layers_(std::move(layers)) {}

  std::unique_ptr<Backend> NewBackend() const override;
  std::string backend_name() const override { return "winograd"; }
  std::string precision() const override {
    return std::is_same_v<T, float> ? "float32" : "int16";
  }

  const PackedLayers<T>& layers() const { return layers_; }

 private:
  PackedLayers<T> layers_;
};

template <typename T>
class WinogradConvolver : public Convolver {
 public:
  WinogradConvolver(const FoldedModel& model, PackedLayers<T> layers)
      : model_(&model),
        layers_(std::move(layers)),
        tiling_(model.board),
        activations_(tiling_.MapSize(model.channels())),
        patches_(PatchesSize(tiling_.tiles(tiling_.group_size()).size(),
                             model.channels())),
        trunk_(tiling_.MapSize(model.channels())),
        raw_(tiling_.MapSize(model.widest())) {}

  bool TakeWeights(const FoldedNetwork& network) override {
    const auto* next = dynamic_cast<const WinogradNetwork<T>*>(&network);
    if (next == nullptr) return false;
    model_ = next->model().get();
    layers_ = next->layers();
    return true;
  }

  int group_size() const override { return tiling_.group_size(); }
  FeatureMap<float> trunk() override { return tiling_.Map(trunk_.data()); }
  FeatureMap<float> raw(int /*layer*/) override {
    return tiling_.Map(raw_.data());
  }
  const Norm& norm(int layer) const override { return (*layers_)[layer].norm; }

  void Activate(int /*layer*/, int board, const FeatureMap<float>& from,
                const Norm& norm) override {
    cpu::Activate(from.Board(board), norm, activations().Board(board));
  }

  absl::Status Convolve(int layer, int boards) override {
    const bool last = layer + 1 == std::ssize(*layers_);
    const Convolution<T> convolution{
        .layer = (*layers_)[layer],
        .output = model_->layers[layer].output,
        .next_norm = norm(last ? layer : layer + 1),
        .activations = activations(),
        .trunk = trunk(),
        .raw = raw(layer)};
    if (last) {
      Convolve1x1(convolution, boards);
    } else {
      Convolve3x3(convolution, tiling_.tiles(boards), patches_.data());
    }
    return absl::OkStatus();
  }

 protected:
  FeatureMap<T> activations() { return tiling_.Map(activations_.data()); }

 private:
  const FoldedModel* model_;
  PackedLayers<T> layers_;
  Tiling tiling_;
  AlignedVector<T> activations_;
  AlignedVector<T> patches_;
  AlignedVector<float> trunk_;
  AlignedVector<float> raw_;
};

class WatchingConvolver final : public WinogradConvolver<float> {
 public:
  WatchingConvolver(const FoldedModel& model, PackedLayers<float> layers,
                    Peaks& peaks)
      : WinogradConvolver(model, std::move(layers)), peaks_(peaks) {}

  absl::Status Convolve(int layer, int boards) override {
    const size_t channels = norm(layer).channels();
    const Norm identity{.scale = std::vector<float>(channels, 1),
                        .shift = std::vector<float>(channels, 0)};
    std::vector<float> pooled(2 * channels);
    for (int board = 0; board < boards; ++board) {
      Pool(activations().Board(board), identity, pooled);
      peaks_[layer] = std::max(peaks_[layer], std::ranges::max(pooled));
    }
    return WinogradConvolver::Convolve(layer, boards);
  }

 private:
  Peaks& peaks_;
};

template <typename T>
std::unique_ptr<Backend> WinogradNetwork<T>::NewBackend() const {
  return NewForwardPass(
      model(), std::make_unique<WinogradConvolver<T>>(*model(), layers_));
}

PackedLayers<float> PackAllFloat32(const FoldedModel& model) {
  auto layers = std::make_shared<std::vector<PackedLayer<float>>>();
  for (const Layer& layer : model.layers) layers->push_back(PackFloat32(layer));
  return layers;
}

}  // namespace

std::shared_ptr<const Network> MakeWinogradFloat32(
    std::shared_ptr<const FoldedModel> model) {
  PackedLayers<float> layers = PackAllFloat32(*model);
  return std::make_shared<WinogradNetwork<float>>(std::move(model),
                                                  std::move(layers));
}

std::shared_ptr<const Network> MakeWinogradInt16(
    std::shared_ptr<const FoldedModel> model, const Peaks& peaks) {
  auto layers = std::make_shared<std::vector<PackedLayer<int16_t>>>();
  for (size_t i = 0; i < peaks.size(); ++i)
    layers->push_back(PackInt16(model->layers[i], kHeadroom * peaks[i]));
  return std::make_shared<WinogradNetwork<int16_t>>(std::move(model),
                                                    std::move(layers));
}

absl::StatusOr<Peaks> Calibrate(const std::shared_ptr<const FoldedModel>& model,
                                const Inputs& inputs, const Outputs& outputs) {
  Peaks peaks(model->layers.size(), kLeastPeak);
  const std::unique_ptr<Backend> backend =
      NewForwardPass(model, std::make_unique<WatchingConvolver>(
                                *model, PackAllFloat32(*model), peaks));
  SPAR_RETURN_IF_ERROR(backend->Evaluate(inputs, outputs));
  return peaks;
}

}  // namespace spar::net::cpu
