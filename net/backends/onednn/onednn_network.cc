#include "net/backends/onednn/onednn_network.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "net/backends/cpu/aligned_vector.h"
#include "net/backends/cpu/forward_pass.h"
#include "net/backends/cpu/pointwise.h"
#include "net/backends/onednn/primitive.h"

namespace spar::net::onednn {
namespace {

using cpu::FeatureMap;
using Output = cpu::Layer::Output;
using Type = dnnl::memory::data_type;

// Play meets larger activations than a few probes do.
constexpr float kStepsToPeak = UINT8_MAX / 1.5F;

struct Primitives {
  dnnl::engine engine{dnnl::engine::kind::cpu, 0};
  std::vector<Primitive> layers;
};

absl::Status Failure(const dnnl::error& error) {
  return absl::InternalError(absl::StrCat("oneDNN: ", error.what()));
}

template <typename T>
class OneDnnNetwork final : public cpu::FoldedNetwork {
 public:
  OneDnnNetwork(std::shared_ptr<const cpu::FoldedModel> model,
                std::shared_ptr<const Primitives> primitives,
                std::string precision)
      : FoldedNetwork(std::move(model)),
        primitives_(std::move(primitives)),
        precision_(std::move(precision)) {}

  std::unique_ptr<Backend> NewBackend() const override;
  std::string backend_name() const override { return "onednn"; }
  std::string precision() const override { return precision_; }

  const std::shared_ptr<const Primitives>& primitives() const {
    return primitives_;
  }

 private:
  std::shared_ptr<const Primitives> primitives_;
  std::string precision_;
};

template <typename T>
class OneDnnConvolver final : public cpu::Convolver {
 public:
  OneDnnConvolver(const cpu::FoldedModel& model,
                  std::shared_ptr<const Primitives> primitives)
      : model_(&model), primitives_(std::move(primitives)) {
    const size_t points = size_t{kGroupSize} * model.board.points();
    for (auto& input : inputs_) input.resize(points * model.channels());
    trunk_.resize(points * model.channels());
    raw_.resize(points * model.widest());
  }

  bool TakeWeights(const cpu::FoldedNetwork& network) override {
    const auto* next = dynamic_cast<const OneDnnNetwork<T>*>(&network);
    if (next == nullptr) return false;
    model_ = next->model().get();
    arguments_.clear();
    primitives_ = next->primitives();
    return true;
  }

  int group_size() const override { return kGroupSize; }
  FeatureMap<float> trunk() override { return Map(trunk_, model_->channels()); }
  FeatureMap<float> raw(int layer) override {
    return Map(raw_, model_->layers[layer].outputs());
  }
  const cpu::Norm& norm(int layer) const override {
    return primitives_->layers[layer].norm;
  }

  void Activate(int layer, int board, const FeatureMap<float>& from,
                const cpu::Norm& norm) override {
    cpu::Activate(from.Board(board), norm,
                  Map(inputs_[layer % 2], norm.channels()).Board(board));
  }

  absl::Status Convolve(int layer, int boards) override {
    try {
      const OneThread one_thread;
      if (arguments_.empty()) Bind();
      primitives_->layers[layer].convolution.execute(stream_,
                                                     arguments_[layer]);
      stream_.wait();
    } catch (const dnnl::error& error) {
      return Failure(error);
    }
    if (model_->layers[layer].output == Output::kResidual) {
      for (int board = 0; board < boards; ++board)
        Activate(layer + 1, board, trunk(), norm(layer + 1));
    }
    return absl::OkStatus();
  }

 private:
  using Arguments = std::unordered_map<int, dnnl::memory>;

  template <typename U>
  FeatureMap<U> Map(cpu::AlignedVector<U>& buffer,
                    std::ptrdiff_t channels) const {
    const Encoding& board = model_->board;
    return {buffer.data(),
            {.height = board.height,
             .width = board.width,
             .board_stride = board.points() * channels,
             .panel_stride = cpu::kPanel,
             .row_stride = board.width * channels,
             .point_stride = channels}};
  }

  void* Destination(size_t layer) {
    const Output output = model_->layers[layer].output;
    if (output == Output::kActivated) return inputs_[(layer + 1) % 2].data();
    return output == Output::kResidual ? trunk_.data() : raw_.data();
  }

  // Points each primitive's arguments at this thread's buffers.
  void Bind() {
    const auto& [engine, layers] = *primitives_;
    stream_ = dnnl::stream(engine);
    size_t scratch = 1;
    for (const Primitive& layer : layers)
      scratch =
          std::max(scratch, layer.description.scratchpad_desc().get_size());
    scratch_.resize(scratch);

    std::vector<Arguments> all;
    for (size_t i = 0; i < layers.size(); ++i) {
      const auto& description = layers[i].description;
      Arguments& arguments = all.emplace_back(layers[i].constants);
      arguments[DNNL_ARG_SRC] = {description.src_desc(), engine,
                                 inputs_[i % 2].data()};
      arguments[DNNL_ARG_DST] = {description.dst_desc(), engine,
                                 Destination(i)};
      arguments[DNNL_ARG_SCRATCHPAD] = {description.scratchpad_desc(), engine,
                                        scratch_.data()};
    }
    arguments_ = std::move(all);
  }

  const cpu::FoldedModel* model_;
  std::shared_ptr<const Primitives> primitives_;
  std::array<cpu::AlignedVector<T>, 2> inputs_;  // Of even and odd layers.
  cpu::AlignedVector<float> trunk_;
  cpu::AlignedVector<float> raw_;
  cpu::AlignedVector<uint8_t> scratch_;
  dnnl::stream stream_;
  std::vector<Arguments> arguments_;
};

template <typename T>
std::unique_ptr<Backend> OneDnnNetwork<T>::NewBackend() const {
  return cpu::NewForwardPass(
      model(), std::make_unique<OneDnnConvolver<T>>(*model(), primitives_));
}

std::shared_ptr<const Primitives> MakePrimitives(const cpu::FoldedModel& model,
                                                 Type type,
                                                 const cpu::Peaks& peaks) {
  const OneThread one_thread;
  auto primitives = std::make_shared<Primitives>();
  const int layers = static_cast<int>(model.layers.size());
  for (int i = 0; i < layers; ++i) {
    Quantisation quantisation{.activations = type};
    if (type == Type::u8) {
      quantisation.input_steps = kStepsToPeak / peaks[i];
      if (i + 1 < layers)
        quantisation.output_steps = kStepsToPeak / peaks[i + 1];
      // Without VNNI, each two products are summed in 16 bits. Weights get
      // only 7 bits there, so that those sums cannot saturate.
      quantisation.largest_weight = AvailableInstructions().int8 ? 127 : 64;
    }
    primitives->layers.push_back(
        MakePrimitive(primitives->engine, model, i, quantisation));
  }
  return primitives;
}

}  // namespace

Instructions AvailableInstructions() {
  using Isa = dnnl::cpu_isa;
  // Each level's bits include those of the levels that it extends.
  const int level = static_cast<int>(dnnl::get_effective_cpu_isa());
  const auto has = [level](Isa isa) {
    return (level & static_cast<int>(isa)) == static_cast<int>(isa);
  };
  return {.level = level,
          .avx512 = has(Isa::avx512_core),
          .int8 = has(Isa::avx512_core_vnni) || has(Isa::avx2_vnni),
          .bfloat16 = has(Isa::avx512_core_bf16)};
}

absl::StatusOr<std::shared_ptr<const Network>> MakeNetwork(
    std::shared_ptr<const cpu::FoldedModel> model, Precision precision,
    const cpu::Peaks& peaks) {
  const auto make = [&]<typename T>(T /*activation*/, Type type,
                                    const char* name) {
    auto primitives = MakePrimitives(*model, type, peaks);
    return std::make_shared<OneDnnNetwork<T>>(std::move(model),
                                              std::move(primitives), name);
  };
  try {
    if (precision == Precision::kInt8) return make(uint8_t{}, Type::u8, "int8");
    if (precision == Precision::kBfloat16)
      return make(hwy::bfloat16_t{}, Type::bf16, "bfloat16");
    return make(float{}, Type::f32, "float32");
  } catch (const dnnl::error& error) {
    return Failure(error);
  }
}

}  // namespace spar::net::onednn
