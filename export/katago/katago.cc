#include "export/katago/katago.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "base/output_file.h"
#include "base/status.h"
#include "export/deflate.h"
#include "export/values.h"
#include "games/go/features.h"
#include "games/go/go.h"
#include "net/model/adapt.h"

// KataGo orders a tensor's values as we do, so most are written as they are.
// The exceptions are the inputs and outputs that KataGo has and we lack.

namespace spar::exports {
namespace {

constexpr int kVersion = 8;
constexpr int kPlanes = 22;
constexpr int kGlobals = 19;
constexpr int kNone = -1;

// Which of our outputs gives each of KataGo's: win, loss and no result; then
// the score's mean, its deviation, the lead, and the time until it settles.
constexpr std::array kResultSources = {0, 1, kNone};
constexpr std::array kScoreSources = {0, kNone, 0, kNone};
constexpr float kNoResultLogit = -30;
constexpr float kScoreDeviationPoints = 8;

// Spreads the inputs (the last dimension but one) to `places` among `count`.
// The others get weights of zero.
net::Tensor SpreadInputs(const net::Tensor& weights,
                         std::span<const int> places, int count) {
  const int64_t outputs = weights.shape.back();
  const int64_t rows = std::ssize(weights.values) / outputs;
  const int64_t inputs = std::ssize(places);
  net::Tensor spread = {weights.shape,
                        std::vector<float>(rows / inputs * count * outputs)};
  spread.shape[spread.shape.size() - 2] = count;
  for (int64_t row = 0; row < rows; ++row) {
    const int64_t place = (row / inputs * count) + places[row % inputs];
    std::copy_n(&weights.values[row * outputs], outputs,
                &spread.values[place * outputs]);
  }
  return spread;
}

// Picks outputs (the last dimension), with zeros for kNone.
net::Tensor GatherOutputs(const net::Tensor& tensor,
                          std::span<const int> sources) {
  net::Tensor gathered = {tensor.shape, {}};
  gathered.shape.back() = std::ssize(sources);
  for (size_t row = 0; row < tensor.values.size(); row += tensor.shape.back()) {
    for (const int source : sources) {
      gathered.values.push_back(source == kNone ? 0
                                                : tensor.values[row + source]);
    }
  }
  return gathered;
}

class KataGoWriter {
 public:
  enum class Floats : uint8_t { kBinary, kText };

  KataGoWriter(const net::Model& model, Floats floats)
      : model_(model), floats_(floats) {}

  std::string Write(std::string_view name) && {
    Words(name, kVersion, kPlanes, kGlobals);
    Trunk();
    PolicyHead();
    ValueHead();
    return std::move(file_);
  }

 private:
  void Trunk() {
    const net::Architecture& sizes = model_.architecture;
    const int pooled = sizes.pool_channels;
    const int beside_pooled =
        sizes.channels - (sizes.pool_every > 0 ? pooled : 0);
    Words("trunk", sizes.blocks, sizes.channels, sizes.channels, beside_pooled,
          pooled, pooled);
    Conv("stem.conv",
         SpreadInputs(Get("stem.conv"), go::kKataGoPlanes, kPlanes));
    Matrix("stem.globals",
           SpreadInputs(Get("stem.globals"), go::kKataGoGlobals, kGlobals));
    for (int i = 0; i < sizes.blocks; ++i) {
      Block(absl::StrCat("blocks.", i), sizes.IsPoolingBlock(i));
    }
    Act("trunk.act");
  }

  void Block(const std::string& name, bool pooling) {
    Words(pooling ? "gpool_block" : "ordinary_block", name);
    Act(name + ".act1");
    Conv(name + ".conv1");
    if (pooling) {
      Conv(name + ".convg");
      Act(name + ".actg");
      Matrix(name + ".pool");
    }
    Act(name + ".act2");
    Conv(name + ".conv2");
  }

  void PolicyHead() {
    Words("policy");
    Conv("policy.conv");
    Conv("policy.convg");
    Act("policy.actg");
    Matrix("policy.pool");
    Act("policy.act");
    Conv("policy.points");
    Matrix("policy.extras");
  }

  void ValueHead() {
    Words("value");
    Conv("value.conv");
    Act("value.act");
    Matrix("value.hidden");
    Bias("value.hidden_bias", Get("value.hidden_bias"));
    Words("value.hidden.relu");
    Output("value.outcomes", kResultSources, kNoResultLogit);
    // KataGo takes the softplus of the deviation, and ignores the last output.
    Output("value.score", kScoreSources,
           std::log(std::expm1(kScoreDeviationPoints / kPointsPerScoreUnit)));
    Conv("value.ownership");
  }

  // A linear layer, whose outputs that we lack are `constant`.
  void Output(const std::string& name, std::span<const int> sources,
              float constant) {
    Matrix(name, GatherOutputs(Get(name), sources));
    net::Tensor bias = GatherOutputs(Get(name + "_bias"), sources);
    for (size_t i = 0; i < sources.size(); ++i) {
      if (sources[i] == kNone) bias.values[i] = constant;
    }
    Bias(name + "_bias", bias);
  }

  // A matrix is written as a 1x1 convolution.
  void Conv(const std::string& name) { Conv(name, Get(name)); }
  void Conv(const std::string& name, const net::Tensor& weights) {
    const std::vector<int64_t>& shape = weights.shape;
    const int64_t side = shape.size() == 4 ? shape.front() : 1;
    const int dilation = 1;
    Words(name, side, side, shape[shape.size() - 2], shape.back(), dilation,
          dilation);
    Values(weights);
  }

  void Matrix(const std::string& name) { Matrix(name, Get(name)); }
  void Matrix(const std::string& name, const net::Tensor& weights) {
    const int64_t outputs = weights.shape.back();
    Words(name, std::ssize(weights.values) / outputs, outputs);
    Values(weights);
  }

  void Bias(const std::string& name, const net::Tensor& bias) {
    Words(name, bias.values.size());
    Values(bias);
  }

  void Act(const std::string& name) {
    const int has_scale = 1;
    const int has_bias = 1;
    Words(name, Get(name + ".mean").values.size(), net::kNormEpsilon, has_scale,
          has_bias);
    for (const char* part : {".mean", ".variance", ".scale", ".bias"}) {
      Values(Get(name + part));
    }
    Words(name + ".relu");
  }

  void Words(const auto&... words) {
    (absl::StrAppend(&file_, words, "\n"), ...);
  }

  void Values(const net::Tensor& tensor) {
    if (floats_ == Floats::kBinary) {
      file_ += "@BIN@";
      file_.append(reinterpret_cast<const char*>(tensor.values.data()),
                   tensor.values.size() * sizeof(float));
    } else {
      for (const float value : tensor.values) {
        absl::StrAppendFormat(&file_, "%.9g ", value);
      }
    }
    file_ += '\n';
  }

  const net::Tensor& Get(const std::string& name) const {
    return model_.tensors.at(name);
  }

  const net::Model& model_;
  Floats floats_;
  std::string file_;
};

}  // namespace

absl::Status ExportKataGo(const net::Model& trained, const Path& path) {
  const absl::StatusOr<go::Rules> rules = go::ParseRules(trained.game);
  const int size = trained.encoding.height;
  if (!rules.ok() ||
      trained.encoding != go::MakeEncoding(size, rules->scoring)) {
    return BadInput("KataGo plays only Go networks, and this one is for ",
                    trained.game, "; --format onnx takes any game");
  }
  // KataGo's inputs for territory scoring are not ours.
  net::Model model = net::AdaptModel(trained, go::MakeEncoding(size));
  net::PoolAsOnOwnBoard(model);
  for (const auto& [name, tensor] : model.tensors)
    SPAR_RETURN_IF_ERROR(CheckNoOverflow(tensor.values));
  std::string_view name = path.native();
  const bool compress = absl::ConsumeSuffix(&name, ".gz");
  if (!name.ends_with(".bin") && !name.ends_with(".txt")) {
    return BadInput(
        path.string(),
        ": KataGo needs a name that ends in .bin, .txt, .bin.gz or .txt.gz");
  }
  KataGoWriter writer(model, name.ends_with(".bin")
                                 ? KataGoWriter::Floats::kBinary
                                 : KataGoWriter::Floats::kText);
  std::string file = std::move(writer).Write(
      absl::StrFormat("spar-b%dc%d-%dx%d", model.architecture.blocks,
                      model.architecture.channels, size, size));
  if (compress) {
    SPAR_ASSIGN_OR_RETURN(file, Deflate(file, Wrapping::kGzip));
  }
  return WriteOutputFile(path, FileKind::kKataGo, file);
}

std::optional<std::string_view> WarningForKataGo(const Game& game) {
  const go::Rules* rules = go::RulesOf(game);
  if (rules == nullptr || rules->scoring == go::Scoring::kArea)
    return std::nullopt;
  return "KataGo gives this network its inputs only under area scoring, so "
         "keep scoringRule = AREA";
}

}  // namespace spar::exports
