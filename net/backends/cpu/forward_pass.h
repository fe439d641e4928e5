#ifndef SPAR_NET_BACKENDS_CPU_FORWARD_PASS_H_
#define SPAR_NET_BACKENDS_CPU_FORWARD_PASS_H_

#include <memory>
#include <utility>

#include "absl/status/status.h"
#include "net/backends/backend.h"
#include "net/backends/cpu/feature_map.h"
#include "net/backends/cpu/folded_model.h"

namespace spar::net::cpu {

// A network whose backends are forward passes.
class FoldedNetwork : public Network {
 public:
  explicit FoldedNetwork(std::shared_ptr<const FoldedModel> model)
      : model_(std::move(model)) {}

  const std::shared_ptr<const FoldedModel>& model() const { return model_; }

 private:
  std::shared_ptr<const FoldedModel> model_;
};

// The part of a forward pass in which the CPU backends differ: the layers'
// convolutions over a small group of boards, and the buffers between them.
class Convolver {
 public:
  virtual ~Convolver() = default;

  // As Backend::TakeWeights, for a network of the same shape.
  virtual bool TakeWeights(const FoldedNetwork& network) = 0;

  virtual int group_size() const = 0;

  virtual FeatureMap<float> trunk() = 0;
  // Where a layer whose output is kRaw leaves it.
  virtual FeatureMap<float> raw(int layer) = 0;

  // The layer's activation, scaled to the precision of its input.
  virtual const Norm& norm(int layer) const = 0;
  // Makes the layer's input on one board, from that board of `from`.
  virtual void Activate(int layer, int board, const FeatureMap<float>& from,
                        const Norm& norm) = 0;

  // Runs the layer on the first `boards` boards. Unless its output is kRaw,
  // that makes the next layer's input.
  virtual absl::Status Convolve(int layer, int boards) = 0;
};

// Takes a group of boards at a time through the whole network, so that their
// activations stay in the processor's cache.
std::unique_ptr<Backend> NewForwardPass(
    std::shared_ptr<const FoldedModel> model,
    std::unique_ptr<Convolver> convolver);

}  // namespace spar::net::cpu

#endif  // SPAR_NET_BACKENDS_CPU_FORWARD_PASS_H_
