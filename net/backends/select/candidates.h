#ifndef SPAR_NET_BACKENDS_SELECT_CANDIDATES_H_
#define SPAR_NET_BACKENDS_SELECT_CANDIDATES_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "net/backends/backend.h"
#include "net/backends/cpu/winograd_network.h"
#include "net/backends/gpu.h"
#include "net/backends/select/load_network.h"
#include "net/backends/select/probing.h"
#include "net/model/model.h"

namespace spar::net {

// One way to run a network.
struct Candidate {
  // A later tier is tried only when no earlier one will do.
  enum class Tier : uint8_t { kTuned, kPlain, kUnsuited };

  std::string device;
  std::string backend;
  std::string precision;
  Tier tier = Tier::kTuned;

  std::string name() const { return backend + " " + precision; }
};

enum class NetworkKind : uint8_t { kResidual, kMlp, kNnue };

inline NetworkKind KindOf(const Model& model) {
  if (model.architecture.nnue) return NetworkKind::kNnue;
  return model.encoding.has_board() ? NetworkKind::kResidual
                                    : NetworkKind::kMlp;
}

// As FindGpu, in a program with or without LibTorch.
absl::StatusOr<std::optional<Gpu>> GpuFor(std::string_view device);

// Differs whenever the instructions that the candidates may use do.
int InstructionLevel();

// Every way that the options allow in this program and on this machine, all on
// one device. If there is none, the error says what there is instead.
absl::StatusOr<std::vector<Candidate>> Candidates(
    const BackendOptions& options, NetworkKind kind = NetworkKind::kResidual);

// Readies one model for any of the candidates, sharing the work between them.
class NetworkMaker {
 public:
  // `model` must outlive the maker.
  static absl::StatusOr<NetworkMaker> Create(const Model& model,
                                             const Encoding& board);

  absl::StatusOr<std::shared_ptr<const Network>> Make(
      const Candidate& candidate);

  // Against float32, on the probes.
  absl::StatusOr<Errors> ErrorsOf(const Network& network);

  const Model& model() const { return *model_; }
  const Encoding& board() const { return board_; }
  const Probes& probes() const { return probes_; }

 private:
  NetworkMaker(const Model& model, const Encoding& board);

  // Fills `exact_` and `peaks_`, the first time.
  absl::Status Calibrate();

  const Model* model_;
  Encoding board_;
  std::shared_ptr<const cpu::FoldedModel> folded_;  // Null for an MLP.
  Probes probes_;
  Answers exact_;
  cpu::Peaks peaks_;
};

}  // namespace spar::net

#endif  // SPAR_NET_BACKENDS_SELECT_CANDIDATES_H_
