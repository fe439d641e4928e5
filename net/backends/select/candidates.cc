#include "net/backends/select/candidates.h"

#include <algorithm>
#include <set>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "net/backends/cpu/mlp.h"
#include "net/backends/cpu/nnue.h"
#include "net/backends/onednn/onednn_network.h"
#include "net/backends/torch/torch_network.h"

namespace spar::net {
namespace {

using Tier = Candidate::Tier;

// This file is compiled once for `spar` and once for the small library.
constexpr bool kWithOneDnn = SPAR_WITH_ONEDNN;
constexpr bool kWithLibTorch = SPAR_WITH_LIBTORCH;

onednn::Instructions InstructionsHere() {
  if constexpr (kWithOneDnn) return onednn::AvailableInstructions();
  return {};
}

bool IsLeftOut(const Candidate& candidate) {
  if (candidate.backend == "onednn") return !kWithOneDnn;
  return candidate.backend == "libtorch" && !kWithLibTorch;
}

// An MLP must tell apart plays that differ by a thousandth of a point, so it
// always runs in float32.
std::vector<Candidate> OnCpu(NetworkKind kind) {
  if (kind == NetworkKind::kMlp) {
    return {{"cpu", "dense", "float32", Tier::kTuned},
            {"cpu", "libtorch", "float32", Tier::kPlain}};
  }
  if (kind == NetworkKind::kNnue) {
    return {{"cpu", "nnue", "int16", Tier::kTuned},
            {"cpu", "dense", "float32", Tier::kPlain},
            {"cpu", "libtorch", "float32", Tier::kUnsuited}};
  }
  const onednn::Instructions has = InstructionsHere();
  std::vector<Candidate> all = {
      {"cpu", "winograd", "int16", Tier::kTuned},
      {"cpu", "winograd", "float32", Tier::kTuned},
      {"cpu", "onednn", "int8", has.int8 ? Tier::kTuned : Tier::kPlain},
      {"cpu", "onednn", "float32", Tier::kPlain},
      {"cpu", "libtorch", "float32", Tier::kPlain},
      {"cpu", "libtorch", "bfloat16",
       has.bfloat16 ? Tier::kPlain : Tier::kUnsuited},
  };
  if (has.avx512)
    all.push_back({"cpu", "onednn", "bfloat16",
                   has.bfloat16 ? Tier::kTuned : Tier::kUnsuited});
  return all;
}

std::vector<Candidate> OnGpu(const std::string& device, NetworkKind kind) {
  if (kind == NetworkKind::kMlp) return {{device, "libtorch", "float32"}};
  return {{device, "libtorch", "float16", Tier::kTuned},
          {device, "libtorch", "float32", Tier::kPlain},
          {device, "libtorch", "bfloat16", Tier::kUnsuited}};
}

// The GPU's come first.
absl::StatusOr<std::vector<Candidate>> OnDevice(const std::string& device,
                                                NetworkKind kind) {
  SPAR_ASSIGN_OR_RETURN(const std::optional<Gpu> gpu, GpuFor(device));
  // Alpha-beta search has no batches to give a GPU.
  if (kind == NetworkKind::kNnue) return OnCpu(kind);
  std::vector<Candidate> all;
  if (gpu) all = OnGpu(gpu->device(), kind);
  if (!gpu || device == "auto")
    std::ranges::copy(OnCpu(kind), std::back_inserter(all));
  return all;
}

// Keeps the candidates whose field is `wanted`. `place` says what they share.
absl::Status Keep(std::vector<Candidate>& candidates,
                  std::string Candidate::* field, std::string_view wanted,
                  std::string_view place) {
  if (wanted == "auto") return absl::OkStatus();
  std::set<std::string> offered;
  for (const Candidate& candidate : candidates)
    offered.insert(candidate.*field);
  std::erase_if(candidates,
                [&](const Candidate& c) { return c.*field != wanted; });
  if (!candidates.empty()) return absl::OkStatus();
  return BadInput(place, " \"", wanted, "\"; use one of auto, ",
                  absl::StrJoin(offered, ", "));
}

absl::Status CheckBoard(const Model& model, const Encoding& board) {
  SPAR_RETURN_IF_ERROR(CheckEncoding(board));
  Encoding resized = model.encoding;
  if (!model.architecture.nnue) {
    resized.height = board.height;
    resized.width = board.width;
  }
  if (resized == board) return absl::OkStatus();
  if (resized.version != board.version) {
    return BadInput("the network for ", model.game,
                    " reads features of version ", resized.version,
                    ", but the game gives version ", board.version);
  }
  return BadInput("the network for ", model.game,
                  " has other inputs or outputs than the game");
}

[[maybe_unused]] onednn::Precision OneDnnPrecision(std::string_view name) {
  using enum onednn::Precision;
  if (name == "int8") return kInt8;
  return name == "bfloat16" ? kBfloat16 : kFloat32;
}

}  // namespace

absl::StatusOr<std::optional<Gpu>> GpuFor(std::string_view device) {
  if constexpr (kWithLibTorch) return FindGpu(device);
  SPAR_RETURN_IF_ERROR(GpuIndexOf(device, /*gpus=*/0).status());
  return std::nullopt;
}

int InstructionLevel() { return InstructionsHere().level; }

absl::StatusOr<std::vector<Candidate>> Candidates(const BackendOptions& options,
                                                  NetworkKind kind) {
  SPAR_ASSIGN_OR_RETURN(std::vector<Candidate> all,
                        OnDevice(options.device, kind));
  std::erase_if(all, IsLeftOut);
  const char* here = kWithLibTorch ? "this machine" : "this build";
  const std::string place = absl::StrCat(
      kind == NetworkKind::kMlp ? "for a game without a board, " : "",
      kind == NetworkKind::kNnue ? "for an NNUE, " : "",
      options.device == "auto" ? here : "device " + options.device);
  SPAR_RETURN_IF_ERROR(Keep(all, &Candidate::backend, options.backend,
                            absl::StrCat(place, " has no backend")));
  const std::string subject =
      options.backend == "auto" ? place
                                : absl::StrCat(options.backend, " on ", place);
  SPAR_RETURN_IF_ERROR(Keep(all, &Candidate::precision, options.precision,
                            absl::StrCat(subject, " has no precision")));
  const std::string device = all.front().device;
  std::erase_if(all, [&](const Candidate& c) { return c.device != device; });
  return all;
}

absl::StatusOr<NetworkMaker> NetworkMaker::Create(const Model& model,
                                                  const Encoding& board) {
  SPAR_RETURN_IF_ERROR(CheckModel(model));
  SPAR_RETURN_IF_ERROR(CheckBoard(model, board));
  return NetworkMaker(model, board);
}

NetworkMaker::NetworkMaker(const Model& model, const Encoding& board)
    : model_(&model),
      board_(board),
      folded_(KindOf(model) == NetworkKind::kResidual
                  ? std::make_shared<cpu::FoldedModel>(cpu::Fold(model, board))
                  : nullptr),
      probes_(ProbesFor(model, board)),
      exact_(board, probes_.count) {}

absl::StatusOr<std::shared_ptr<const Network>> NetworkMaker::Make(
    const Candidate& candidate) {
  const std::string& precision = candidate.precision;
  if constexpr (kWithLibTorch) {
    if (candidate.backend == "libtorch")
      return MakeTorchNetwork(*model_, board(), candidate.device, precision);
  }
  if (candidate.backend == "nnue") return cpu::MakeNnue(*model_);
  if (folded_ == nullptr) return cpu::MakeMlp(*model_);
  if (precision.starts_with("int")) SPAR_RETURN_IF_ERROR(Calibrate());
  if constexpr (kWithOneDnn) {
    if (candidate.backend == "onednn")
      return onednn::MakeNetwork(folded_, OneDnnPrecision(precision), peaks_);
  }
  return precision == "int16" ? cpu::MakeWinogradInt16(folded_, peaks_)
                              : cpu::MakeWinogradFloat32(folded_);
}

absl::StatusOr<Errors> NetworkMaker::ErrorsOf(const Network& network) {
  SPAR_RETURN_IF_ERROR(Calibrate());
  SPAR_ASSIGN_OR_RETURN(const Answers answers, Ask(network, board(), probes_));
  return Compare(exact_, answers);
}

absl::Status NetworkMaker::Calibrate() {
  if (folded_ == nullptr) {
    return cpu::MakeMlp(*model_)->NewBackend()->Evaluate(InputsOf(probes_),
                                                         exact_.room());
  }
  if (!peaks_.empty()) return absl::OkStatus();
  SPAR_ASSIGN_OR_RETURN(
      peaks_, cpu::Calibrate(folded_, InputsOf(probes_), exact_.room()));
  return absl::OkStatus();
}

}  // namespace spar::net
