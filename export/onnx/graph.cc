#include "export/onnx/graph.h"

#include <exception>

#include "absl/log/check.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "export/values.h"
#include "onnx/checker.h"
#include "onnx/onnx_pb.h"

namespace spar::exports {
namespace {

// Those of ONNX 1.12 (2022), so that older runtimes can load the file.
constexpr int kOnnxIrVersion = 8;
constexpr int kOnnxOpset = 17;

void Declare(const std::string& name, const OnnxGraph::Shape& shape,
             onnx::ValueInfoProto& value) {
  value.set_name(name);
  auto& type = *value.mutable_type()->mutable_tensor_type();
  type.set_elem_type(onnx::TensorProto::FLOAT);
  for (const auto& size : shape) {
    auto& dimension = *type.mutable_shape()->add_dim();
    if (const int* fixed = std::get_if<int>(&size)) {
      dimension.set_dim_value(*fixed);
    } else {
      dimension.set_dim_param(std::get<std::string>(size));
    }
  }
}

}  // namespace

OnnxGraph::OnnxGraph(const std::string& name)
    : model_(std::make_unique<onnx::ModelProto>()) {
  model_->set_ir_version(kOnnxIrVersion);
  model_->add_opset_import()->set_version(kOnnxOpset);
  model_->set_producer_name("spar");
  model_->set_producer_version(SPAR_VERSION);
  model_->mutable_graph()->set_name(name);
}

OnnxGraph::~OnnxGraph() = default;

std::string OnnxGraph::Input(const std::string& name, const Shape& shape) {
  Declare(name, shape, *model_->mutable_graph()->add_input());
  return name;
}

void OnnxGraph::Output(const std::string& name, const std::string& value,
                       const Shape& shape) {
  onnx::GraphProto& graph = *model_->mutable_graph();
  onnx::NodeProto& last = *graph.mutable_node(graph.node_size() - 1);
  CHECK_EQ(last.output(0), value);
  last.set_output(0, name);
  Declare(name, shape, *graph.add_output());
}

std::string OnnxGraph::Constant(const std::string& name,
                                const net::Tensor& tensor) {
  onnx::TensorProto& constant = *model_->mutable_graph()->add_initializer();
  constant.set_name(name);
  constants_.Update(CheckNoOverflow(tensor.values));
  constant.set_data_type(onnx::TensorProto::FLOAT);
  constant.mutable_dims()->Assign(tensor.shape.begin(), tensor.shape.end());
  constant.set_raw_data(tensor.values.data(),
                        tensor.values.size() * sizeof(float));
  return name;
}

std::string OnnxGraph::Node(const std::string& operation,
                            const std::vector<std::string>& inputs,
                            const Attributes& attributes) {
  std::string name = absl::StrCat(absl::AsciiStrToLower(operation), "_",
                                  model_->graph().node_size());
  onnx::NodeProto& node = *model_->mutable_graph()->add_node();
  node.set_name(name);
  node.set_op_type(operation);
  node.mutable_input()->Assign(inputs.begin(), inputs.end());
  node.add_output(name);
  for (const auto& [key, value] : attributes) {
    onnx::AttributeProto& attribute = *node.add_attribute();
    attribute.set_name(key);
    if (const auto* list = std::get_if<std::vector<int64_t>>(&value)) {
      attribute.set_type(onnx::AttributeProto::INTS);
      attribute.mutable_ints()->Assign(list->begin(), list->end());
    } else {
      attribute.set_type(onnx::AttributeProto::INT);
      attribute.set_i(std::get<int64_t>(value));
    }
  }
  return name;
}

std::string OnnxGraph::NodeOnAxes(const std::string& operation,
                                  const std::string& input,
                                  const std::vector<int64_t>& axes) {
  onnx::TensorProto& constant = *model_->mutable_graph()->add_initializer();
  constant.set_name(absl::StrCat("axes_", model_->graph().node_size()));
  constant.set_data_type(onnx::TensorProto::INT64);
  constant.add_dims(std::ssize(axes));
  constant.mutable_int64_data()->Assign(axes.begin(), axes.end());
  return Node(operation, {input, constant.name()});
}

std::string OnnxGraph::ToFloat(const std::string& input) {
  return Node("Cast", {input}, {{"to", int64_t{onnx::TensorProto::FLOAT}}});
}

void OnnxGraph::AddMetadata(const std::string& key, const std::string& value) {
  onnx::StringStringEntryProto& entry = *model_->add_metadata_props();
  entry.set_key(key);
  entry.set_value(value);
}

absl::StatusOr<std::string> OnnxGraph::Serialize() const {
  if (!constants_.ok()) return constants_;
  try {
    onnx::checker::check_model(*model_, /*full_check=*/true);
  } catch (const std::exception& error) {
    return absl::InternalError(
        absl::StrCat("ONNX's checker refuses the graph: ", error.what()));
  }
  std::string file;
  if (model_->SerializeToString(&file)) return file;
  return BadInput("an ONNX file must be under 2 GiB");
}

}  // namespace spar::exports
