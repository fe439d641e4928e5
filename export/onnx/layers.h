#ifndef SPAR_EXPORT_ONNX_LAYERS_H_
#define SPAR_EXPORT_ONNX_LAYERS_H_

#include <string>
#include <vector>

#include "export/onnx/graph.h"
#include "net/model/model.h"

namespace spar::exports {

// Adds a model's layers to a graph. Each function takes the name of the layer's
// tensor and of its input, and returns that of its result. Maps are laid out as
// batch, channels, height, width.
//
// A batch normalisation becomes a scale and a shift. Where it follows a
// convolution, those go into that convolution's weights and bias.
class OnnxLayers {
 public:
  // A model with a board must have been through PoolAsOnOwnBoard.
  OnnxLayers(const net::Model& model, OnnxGraph& graph)
      : model_(model), graph_(graph) {}

  std::string Conv(const std::string& name, const std::string& x);
  std::string Act(const std::string& name, const std::string& x);
  // act(conv(x))
  std::string ConvAct(const std::string& conv, const std::string& act,
                      const std::string& x);
  // act(conv(x) + pooled * pool)
  std::string ConvPoolAct(const std::string& conv, const std::string& pool,
                          const std::string& act, const std::string& x,
                          const std::string& pooled);

  // Each channel's mean over the board, for the value head.
  std::string Means(const std::string& x);
  // The means and then the maxima, for every other layer that pools.
  std::string MeansAndMaxima(const std::string& x);

  // With its bias, if it has one.
  std::string Dense(const std::string& name, const std::string& x);
  // Adds a number for each channel to every point of a map.
  std::string AddToPoints(const std::string& map, const std::string& row);

 private:
  struct Affine {
    std::vector<float> scale;
    std::vector<float> shift;
  };

  Affine Normalisation(const std::string& act) const;
  net::Tensor Matrix(const std::string& name) const;
  std::string Convolve(const std::string& name, const net::Tensor& weights,
                       const std::vector<float>& bias, const std::string& x);

  const net::Model& model_;
  OnnxGraph& graph_;
};

}  // namespace spar::exports

#endif  // SPAR_EXPORT_ONNX_LAYERS_H_
