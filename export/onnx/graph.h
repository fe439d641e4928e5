#ifndef SPAR_EXPORT_ONNX_GRAPH_H_
#define SPAR_EXPORT_ONNX_GRAPH_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "net/model/model.h"

namespace onnx {
class ModelProto;
}  // namespace onnx

namespace spar::exports {

// An ONNX model of float32 values, built node by node. Values go by name.
class OnnxGraph {
 public:
  // Each dimension is a size, or the name of one that the caller chooses.
  using Shape = std::vector<std::variant<int, std::string>>;
  using Attributes =
      std::map<std::string, std::variant<int64_t, std::vector<int64_t>>>;

  explicit OnnxGraph(const std::string& name);
  ~OnnxGraph();

  std::string Input(const std::string& name, const Shape& shape);
  // `value` must be the last node's.
  void Output(const std::string& name, const std::string& value,
              const Shape& shape);
  std::string Constant(const std::string& name, const net::Tensor& tensor);
  std::string Node(const std::string& operation,
                   const std::vector<std::string>& inputs,
                   const Attributes& attributes = {});
  // Squeeze or Unsqueeze, whose axes are an input.
  std::string NodeOnAxes(const std::string& operation, const std::string& input,
                         const std::vector<int64_t>& axes);
  std::string ToFloat(const std::string& input);
  void AddMetadata(const std::string& key, const std::string& value);

  // The file's contents, once ONNX's checker has passed the model.
  absl::StatusOr<std::string> Serialize() const;

 private:
  std::unique_ptr<onnx::ModelProto> model_;
  absl::Status constants_;  // Whether all are finite.
};

}  // namespace spar::exports

#endif  // SPAR_EXPORT_ONNX_GRAPH_H_
