#include "net/model_file.h"

#include <cmath>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "net/safetensors.h"

namespace spar {
namespace {

constexpr FileFormat kFormat = {.name = "spar-model", .version = 1};
constexpr const char* kProbePoints = "probes.points";
constexpr const char* kProbeGlobals = "probes.globals";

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

// Moves the probes out from among the model's tensors.
absl::Status TakeProbes(Model& model) {
  if (auto globals = model.tensors.extract(kProbeGlobals))
    model.probes.globals = std::move(globals.mapped().values);
  const auto points = model.tensors.extract(kProbePoints);
  if (!points) return absl::OkStatus();

  const std::vector<float>& halves = points.mapped().values;
  for (const float half : halves) {
    if (half != std::floor(half) || half < 0 || half >= kHalfRange) {
      return absl::InvalidArgumentError(absl::StrCat(
          "tensor ", kProbePoints, " holds ", half, ", not a 16-bit number"));
    }
  }
  for (size_t i = 0; i + 1 < halves.size(); i += 2) {
    model.probes.points.push_back(
        static_cast<PointBits>(halves[i]) +
        (static_cast<PointBits>(halves[i + 1]) * kHalfRange));
  }
  return absl::OkStatus();
}

absl::Status ReadMetadata(Safetensors& contents, Model& model) {
  model.game = contents.metadata["game"];
  model.origin = contents.metadata["origin"];
  absl::Status status;
  ForEachNumber(model, [&]<typename T>(const char* key, T& field) {
    int number = 0;
    if (!absl::SimpleAtoi(contents.metadata[key], &number)) {
      status.Update(absl::InvalidArgumentError(
          absl::StrCat("metadata ", key, " is missing or not a number")));
    }
    field = static_cast<T>(number);
  });
  return status;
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
  AddProbes(model, contents);
  return SerializeSafetensors(contents, kFormat);
}

absl::StatusOr<Model> ParseModel(std::string_view bytes) {
  SPAR_ASSIGN_OR_RETURN(Safetensors contents, ParseSafetensors(bytes, kFormat));
  Model model;
  SPAR_RETURN_IF_ERROR(ReadMetadata(contents, model));
  model.tensors = std::move(contents.tensors);
  SPAR_RETURN_IF_ERROR(TakeProbes(model));
  SPAR_RETURN_IF_ERROR(CheckModel(model));
  return model;
}

absl::StatusOr<Model> LoadModel(const Path& path) {
  SPAR_ASSIGN_OR_RETURN(const std::string bytes,
                        ReadFile(path, kMaxModelBytes));
  absl::StatusOr<Model> model = ParseModel(bytes);
  SPAR_RETURN_IF_ERROR(NamingFile(path, model.status()));
  return model;
}

absl::Status SaveModel(const Model& model, const Path& path) {
  SPAR_RETURN_IF_ERROR(NamingFile(path, CheckModel(model)));
  const std::string bytes = SerializeModel(model);
  if (std::ssize(bytes) > kMaxModelBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat(path.string(), ": the model takes ", bytes.size(),
                     " bytes, but the limit is ", kMaxModelBytes));
  }
  return WriteFileAtomically(path, bytes);
}

}  // namespace spar
