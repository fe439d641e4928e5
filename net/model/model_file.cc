#include "net/model/model_file.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/output_file.h"
#include "base/status.h"
#include "net/model/byte_source.h"
#include "net/model/safetensors.h"
#include "net/model/tensor_checks.h"

namespace spar::net {
namespace {

constexpr FileFormat kFormat = {.name = "spar-model", .version = 1};
constexpr const char* kProbePoints = "probes.points";
constexpr const char* kProbeGlobals = "probes.globals";
constexpr const char* kNnue = "nnue";
constexpr size_t kMaxGameBytes = 500;  // It may hold a FEN.

// A point's planes are stored as two numbers below this, which floats hold
// exactly.
constexpr PointBits kHalfRange = 1 << 16;

// Calls `visit` with the key and the field of each number in the metadata.
void ForEachNumber(auto& model, const auto& visit) {
  visit("feature_version", model.encoding.version);
  visit("height", model.encoding.height);
  visit("width", model.encoding.width);
  visit("planes", model.encoding.planes);
  visit("globals", model.encoding.globals);
  visit("policy_planes", model.encoding.policy_planes);
  visit("policy_extras", model.encoding.policy_extras);
  visit("outcomes", model.encoding.outcomes);
  visit("has_score", model.encoding.has_score);
  visit("has_ownership", model.encoding.has_ownership);
  visit("blocks", model.architecture.blocks);
  visit("channels", model.architecture.channels);
  visit("pool_every", model.architecture.pool_every);
  visit("pool_channels", model.architecture.pool_channels);
  visit("policy_channels", model.architecture.policy_channels);
  visit("value_channels", model.architecture.value_channels);
  visit("value_hidden", model.architecture.value_hidden);
  visit("probes", model.probes.count);
}

void AddProbes(const Model& model, Safetensors& contents) {
  const Probes& probes = model.probes;
  if (probes.count == 0) return;
  Tensor& points = contents.tensors[kProbePoints];
  points.shape = {probes.count, model.encoding.height, model.encoding.width, 2};
  for (const PointBits bits : probes.points) {
    for (const PointBits half : {bits % kHalfRange, bits / kHalfRange})
      points.values.push_back(static_cast<float>(half));
  }
  contents.tensors[kProbeGlobals] = {{probes.count, model.encoding.globals},
                                     probes.globals};
}

absl::Status CheckHalves(std::span<const float> halves) {
  for (const float half : halves) {
    if (half != std::floor(half) || half < 0 || half >= kHalfRange) {
      return BadInput("tensor ", kProbePoints, " holds ", half,
                      ", not a 16-bit number");
    }
  }
  return absl::OkStatus();
}

// Moves the probes out from among the model's tensors.
void TakeProbes(Model& model) {
  if (model.probes.count == 0) return;
  model.probes.globals =
      std::move(model.tensors.extract(kProbeGlobals).mapped().values);
  const std::vector<float> halves =
      std::move(model.tensors.extract(kProbePoints).mapped().values);
  for (size_t i = 0; i < halves.size(); i += 2) {
    model.probes.points.push_back(
        static_cast<PointBits>(halves[i]) +
        (static_cast<PointBits>(halves[i + 1]) * kHalfRange));
  }
}

// The name is shown in errors and written into records.
absl::Status CheckGameName(std::string_view game) {
  if (game.size() <= kMaxGameBytes &&
      std::ranges::all_of(game, absl::ascii_isprint))
    return absl::OkStatus();
  return BadInput("'", PrintableName(game), "' is not the name of a game");
}

// The model without its values.
absl::StatusOr<Model> ModelOfMetadata(const SafetensorsHeader& header) {
  const auto text_of = [&](const char* key) {
    const auto found = header.metadata.find(key);
    return found == header.metadata.end() ? "" : found->second;
  };
  Model model;
  model.game = text_of("game");
  model.origin = text_of("origin");
  model.architecture.nnue = text_of("network") == kNnue;
  absl::Status status = CheckGameName(model.game);
  ForEachNumber(model, [&]<typename T>(const char* key, T& field) {
    int number = 0;
    if (!absl::SimpleAtoi(text_of(key), &number)) {
      status.Update(BadInput("metadata ", key, " is missing or not a number"));
    } else if (number < 0 || number > int{std::numeric_limits<T>::max()}) {
      status.Update(BadInput("metadata ", key, " cannot be ", number));
    }
    field = static_cast<T>(number);
  });
  SPAR_RETURN_IF_ERROR(status);
  SPAR_RETURN_IF_ERROR(CheckEncoding(model.encoding));
  SPAR_RETURN_IF_ERROR(CheckArchitecture(model.architecture));
  SPAR_RETURN_IF_ERROR(CheckFits(model.architecture, model.encoding));
  if (model.probes.count > kMaxProbes) {
    return BadInput("it has ", model.probes.count, " probes, but the limit is ",
                    kMaxProbes);
  }
  return model;
}

// Those of the network, and the probes.
std::vector<TensorSpec> StoredSpecs(const Model& model) {
  const Encoding& encoding = model.encoding;
  std::vector<TensorSpec> specs = TensorSpecs(model.architecture, encoding);
  if (const int count = model.probes.count; count > 0) {
    constexpr auto kAnySign = TensorSpec::Kind::kWeight;
    specs.push_back(
        {kProbePoints, {count, encoding.height, encoding.width, 2}, kAnySign});
    specs.push_back({kProbeGlobals, {count, encoding.globals}, kAnySign});
  }
  return specs;
}

// Reads every value, and keeps none. Damage is the likelier cause of a bad one,
// so the checksum has the first word.
absl::Status CheckStoredValues(ByteSource& source,
                               const SafetensorsHeader& header,
                               std::span<const TensorSpec> specs) {
  std::map<std::string_view, const TensorSpec*> named;
  for (const TensorSpec& spec : specs) named[spec.name] = &spec;
  absl::Status fault;
  SPAR_RETURN_IF_ERROR(
      ScanTensors(source, header,
                  [&](const std::string& name, std::span<const float> values) {
                    if (fault.ok())
                      fault = CheckValues(*named.at(name), values);
                    if (fault.ok() && name == kProbePoints)
                      fault = CheckHalves(values);
                  }));
  return fault;
}

absl::Status CheckModelSize(uint64_t bytes) {
  if (bytes <= kMaxModelBytes) return absl::OkStatus();
  return BadInput("the model takes ", bytes, " bytes, but the limit is ",
                  kMaxModelBytes);
}

// No memory is taken for the values until the whole file has proved sound.
absl::StatusOr<Model> ReadModel(ByteSource& source) {
  SPAR_ASSIGN_OR_RETURN(const SafetensorsHeader header,
                        ReadSafetensorsHeader(source, kFormat));
  SPAR_RETURN_IF_ERROR(CheckModelSize(header.file_bytes));
  SPAR_ASSIGN_OR_RETURN(Model model, ModelOfMetadata(header));
  const std::vector<TensorSpec> specs = StoredSpecs(model);
  SPAR_RETURN_IF_ERROR(CheckShapes(specs, header.tensors));
  SPAR_RETURN_IF_ERROR(CheckStoredValues(source, header, specs));

  SPAR_ASSIGN_OR_RETURN(model.tensors, ReadTensors(source, header));
  TakeProbes(model);
  return model;
}

absl::Status NamingFile(const Path& path, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(path.string(), ": ", status.message())};
}

}  // namespace

std::string SerializeModel(const Model& model) {
  Safetensors contents{
      .metadata = {{"game", model.game}, {"origin", model.origin}},
      .tensors = model.tensors};
  ForEachNumber(model, [&](const char* key, int number) {
    contents.metadata[key] = absl::StrCat(number);
  });
  if (model.architecture.nnue) contents.metadata["network"] = kNnue;
  AddProbes(model, contents);
  return SerializeSafetensors(contents, kFormat);
}

absl::StatusOr<Model> ParseModel(std::string_view bytes) {
  return ReadModel(*ByteSource::Of(bytes));
}

absl::StatusOr<Model> LoadModel(const Path& path) {
  const auto source = ByteSource::Open(path);
  SPAR_RETURN_IF_ERROR(NamingFile(path, source.status()));
  absl::StatusOr<Model> model = ReadModel(**source);
  SPAR_RETURN_IF_ERROR(NamingFile(path, model.status()));
  return model;
}

absl::Status SaveModel(const Model& model, const Path& path) {
  SPAR_RETURN_IF_ERROR(NamingFile(path, CheckModel(model)));
  SPAR_RETURN_IF_ERROR(NamingFile(path, CheckGameName(model.game)));
  const std::string bytes = SerializeModel(model);
  SPAR_RETURN_IF_ERROR(NamingFile(path, CheckModelSize(bytes.size())));
  return WriteOutputFile(path, FileKind::kModel, bytes);
}

}  // namespace spar::net
