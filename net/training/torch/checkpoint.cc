#include "net/training/torch/checkpoint.h"

#include <array>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "net/backends/torch/runtime.h"
#include "net/model/safetensors.h"

namespace spar::net {
namespace {

constexpr FileFormat kTrainerFormat{"spar-trainer", 1};

struct StoredVector {
  std::string_view prefix;
  at::Tensor TrainingState::* member;
};

constexpr std::array<StoredVector, 4> kStoredVectors{{
    {"weights/", &TrainingState::weights},
    {"average/", &TrainingState::average},
    {"momentum/", &TrainingState::momentum},
    {"squares/", &TrainingState::squares},
}};

absl::Status Misfit(const auto&... cause) {
  return BadInput("the saved trainer does not fit this network: it ", cause...);
}

absl::StatusOr<std::vector<float>> ReadVector(const Safetensors& file,
                                              std::string_view prefix,
                                              const ParameterLayout& layout) {
  NamedTensors tensors;
  for (const Parameter& parameter : layout.parameters()) {
    const std::string name = absl::StrCat(prefix, parameter.name);
    const auto found = file.tensors.find(name);
    if (found == file.tensors.end() || found->second.shape != parameter.shape) {
      return Misfit("has no tensor ", name, " of shape [",
                    absl::StrJoin(parameter.shape, ", "), "]");
    }
    tensors[parameter.name] = found->second;
  }
  return layout.Flatten(tensors);
}

}  // namespace

std::string SerializeTrainingState(const TrainingState& state,
                                   const ParameterLayout& layout) {
  Safetensors file;
  file.metadata["steps"] = absl::StrCat(state.steps);
  for (const auto& [prefix, member] : kStoredVectors) {
    const at::Tensor vector = (state.*member).cpu();
    for (auto& [name, tensor] : layout.Split(ValuesOf(vector)))
      file.tensors[absl::StrCat(prefix, name)] = std::move(tensor);
  }
  return SerializeSafetensors(file, kTrainerFormat);
}

absl::StatusOr<TrainingState> ParseTrainingState(
    std::string_view bytes, const ParameterLayout& layout) {
  SPAR_ASSIGN_OR_RETURN(Safetensors file,
                        ParseSafetensors(bytes, kTrainerFormat));
  TrainingState state;
  if (!absl::SimpleAtoi(file.metadata["steps"], &state.steps) ||
      state.steps < 0) {
    return BadInput("the saved trainer has no step count");
  }
  for (const StoredVector& stored : kStoredVectors) {
    SPAR_ASSIGN_OR_RETURN(const std::vector<float> values,
                          ReadVector(file, stored.prefix, layout));
    SPAR_RETURN_IF_ERROR(
        RunTorch([&] { state.*stored.member = Borrow(values).clone(); }));
  }
  const size_t expected = kStoredVectors.size() * layout.parameters().size();
  if (file.tensors.size() != expected)
    return Misfit("has ", file.tensors.size(), " tensors, not ", expected);
  return state;
}

}  // namespace spar::net
