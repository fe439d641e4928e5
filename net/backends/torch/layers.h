#ifndef SPAR_NET_BACKENDS_TORCH_LAYERS_H_
#define SPAR_NET_BACKENDS_TORCH_LAYERS_H_

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <string>

#include "base/encoding.h"
#include "net/backends/torch/runtime.h"
#include "net/model/architecture.h"

namespace spar::net {

// Raw outputs in float32, one row for each position. Those of a head that the
// weights lack are undefined.
struct Heads {
  at::Tensor policy;
  at::Tensor reply;
  at::Tensor outcomes;
  at::Tensor score;
  at::Tensor ownership;
};

// The network of net/model/architecture.h in plain LibTorch operations, on the
// device of its weights. Maps are channels last and of the given type; whatever
// has been pooled is float32, and so is an MLP.
class TorchLayers {
 public:
  enum class Statistics : uint8_t {
    kStored,
    kOfBatch,  // Which are written over the stored ones.
  };

  // `weights` are float32, and named and shaped as in a Model.
  TorchLayers(const Architecture& architecture, const Encoding& board,
              TorchTensors weights, at::ScalarType type, Statistics statistics);

  const Encoding& board() const { return board_; }
  at::Device device() const { return plane_bits_.device(); }

  // The inputs are contiguous, as in Inputs. Nothing here waits for the device.
  Heads Run(const at::Tensor& points, const at::Tensor& globals) const;

 private:
  Heads Mlp(const at::Tensor& points, const at::Tensor& globals) const;
  at::Tensor Stem(const at::Tensor& points, const at::Tensor& globals) const;
  at::Tensor Block(int index, const at::Tensor& x) const;
  void PolicyHead(const at::Tensor& y, Heads& heads) const;
  void ValueHead(const at::Tensor& y, Heads& heads) const;

  at::Tensor Act(const std::string& name, const at::Tensor& x) const;
  at::Tensor Convolve(const std::string& name, const at::Tensor& x) const;
  at::Tensor Dense(const std::string& name, const at::Tensor& x) const;
  at::Tensor Linear(const std::string& name, const at::Tensor& x) const;
  at::Tensor AddToPoints(const at::Tensor& x, const at::Tensor& bias) const;
  at::Tensor GlobalPool(const at::Tensor& x) const;
  at::Tensor ValuePool(const at::Tensor& x) const;

  Architecture architecture_;
  Encoding board_;
  TorchTensors weights_;
  at::ScalarType type_;
  Statistics statistics_;
  double size_term_;       // The t of net/model/architecture.h.
  at::Tensor plane_bits_;  // 1, 2, 4 and so on.
};

}  // namespace spar::net

#endif  // SPAR_NET_BACKENDS_TORCH_LAYERS_H_
