// A device's outputs, losses and gradients, against plain float32 on the CPU.

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "benchmarks/gpu/check.h"
#include "benchmarks/random_play_batch.h"
#include "benchmarks/relative_error.h"
#include "engine/loader/open_model.h"
#include "net/backends/select/probing.h"
#include "net/backends/torch/torch_network.h"
#include "net/model/safetensors.h"
#include "net/training/torch/torch_trainer.h"

namespace spar::gpu_check {
namespace {

constexpr double kMaxForwardError = 0.03;

// Refuses an error over `most`.
absl::Status CompareValues(std::string_view what, std::span<const float> fast,
                           std::span<const float> exact, double most) {
  if (exact.empty()) return absl::OkStatus();
  const double error = RelativeError(fast, exact);
  absl::PrintF("  %-40s relative error %.5f, of at most %g\n", what, error,
               most);
  if (error <= most) return absl::OkStatus();
  return absl::InternalError(
      absl::StrFormat("the error in %s is over %g", what, most));
}

// Each loss and each part of the network stands alone, so that a small one
// cannot hide behind the others.
using Series = std::map<std::string, std::vector<float>>;

struct Steps {
  Series losses;
  Series gradients;  // Their running mean.
  Series updates;    // How far the weights moved.
};

// Reports the series that is furthest off.
absl::Status CompareSeries(const std::string& what, const Series& fast,
                           const Series& exact, double most) {
  const auto worst = std::ranges::max_element(exact, {}, [&](const auto& one) {
    const double error = RelativeError(fast.at(one.first), one.second);
    return std::isnan(error) ? INFINITY : error;
  });
  return CompareValues(what + ", at worst of " + worst->first,
                       fast.at(worst->first), worst->second, most);
}

// All steps but the first are played from the graph, two at a time.
absl::StatusOr<Steps> TakeSteps(net::Trainer& trainer, const net::Model& start,
                                std::span<const net::TrainingBatch> batches) {
  Steps steps;
  const int lag = trainer.depth() - 1;
  for (int i = 0; i < std::ssize(batches) + lag; ++i) {
    if (i < std::ssize(batches)) {
      SPAR_RETURN_IF_ERROR(
          trainer.Submit(batches[i], {.learning_rate = 1e-4F * i}));
    }
    if (i < lag) continue;
    SPAR_ASSIGN_OR_RETURN(const net::Losses losses, trainer.Collect());
    steps.losses["policy"].push_back(losses.policy);
    steps.losses["reply"].push_back(losses.reply);
    steps.losses["value"].push_back(losses.value);
    steps.losses["score"].push_back(losses.score);
    steps.losses["ownership"].push_back(losses.ownership);
  }
  SPAR_ASSIGN_OR_RETURN(const std::string bytes, trainer.Save());
  SPAR_ASSIGN_OR_RETURN(const net::Safetensors saved,
                        net::ParseSafetensors(bytes, {"spar-trainer", 1}));
  for (const auto& [name, before] : start.tensors) {
    const std::vector<float>& mean =
        saved.tensors.at("momentum/" + name).values;
    const std::vector<float>& after =
        saved.tensors.at("weights/" + name).values;
    const std::string part = name.substr(0, name.find('.'));
    std::ranges::copy(mean, std::back_inserter(steps.gradients[part]));
    std::ranges::transform(after, before.values,
                           std::back_inserter(steps.updates[part]),
                           std::minus());
  }
  return steps;
}

absl::Status CompareTraining(const Setup& setup, const net::Model& model,
                             std::span<const net::TrainingBatch> batches) {
  const auto train = [&](const std::string& device, net::GradientMethod method,
                         net::Execution execution) -> absl::StatusOr<Steps> {
    SPAR_ASSIGN_OR_RETURN(
        const auto trainer,
        net::MakeTorchTrainer(model, {.device = device}, method, execution));
    return TakeSteps(*trainer, model, batches);
  };
  SPAR_ASSIGN_OR_RETURN(
      const Steps exact,
      train("cpu", net::GradientMethod::kFloat32, net::Execution::kPlain));
  absl::Status status;
  const auto compare = [&](const std::string& name, net::GradientMethod method,
                           double gradient_error) -> absl::Status {
    SPAR_ASSIGN_OR_RETURN(const Steps fast, train(setup.device, method,
                                                  net::Execution::kRecorded));
    status.Update(CompareSeries(name + " losses", fast.losses, exact.losses,
                                kMaxForwardError));
    status.Update(CompareSeries(name + " gradients", fast.gradients,
                                exact.gradients, gradient_error));
    // The optimiser makes small gradients as long as large ones, errors too.
    status.Update(CompareSeries(name + " updates", fast.updates, exact.updates,
                                3 * gradient_error));
    return absl::OkStatus();
  };
  // On a GPU, convolutions in float32 round their inputs to 10 bits.
  SPAR_RETURN_IF_ERROR(compare("float32", net::GradientMethod::kFloat32, 0.08));
  if (!model.architecture.IsMlpFor(model.encoding))
    SPAR_RETURN_IF_ERROR(
        compare("bfloat16", net::GradientMethod::kBfloat16, 0.2));
  return status;
}

absl::Status CheckShippedNetwork(const Setup& setup, std::string_view name) {
  constexpr int kSteps = 4;
  constexpr int kPositions = 100;
  absl::PrintF("%s, the shipped network\n", name);
  SPAR_ASSIGN_OR_RETURN(const engine::ModelAndGame opened,
                        engine::OpenModel(name));
  Random random(1);
  std::vector<net::TrainingBatch> batches(kSteps);
  for (net::TrainingBatch& batch : batches)
    batch = RandomPlayBatch(*opened.game, kPositions, random);
  // A GPU trains it, but never plays with it.
  if (opened.model.architecture.nnue)
    return CompareTraining(setup, opened.model, batches);

  SPAR_ASSIGN_OR_RETURN(const auto network,
                        RecordedNetwork(setup, opened.model));
  // By then each lane is likely to have recorded its graph.
  for (int i = 0; i < 20; ++i) {
    const net::TrainingBatch& other = batches[1];
    SPAR_RETURN_IF_ERROR(net::Ask(*network, opened.model.encoding,
                                  {other.count, other.points, other.globals})
                             .status());
  }
  absl::Status status =
      CompareOutputs(*network->NewBackend(), opened.model, batches[0]);
  status.Update(CompareTraining(setup, opened.model, batches));
  return status;
}

}  // namespace

absl::Status CompareOutputs(net::Backend& backend, const net::Model& model,
                            const net::TrainingBatch& positions) {
  const Encoding& board = model.encoding;
  const net::Probes probes{positions.count, positions.points,
                           positions.globals};
  SPAR_ASSIGN_OR_RETURN(const auto reference,
                        net::MakeTorchNetwork(model, board, "cpu", "float32"));
  SPAR_ASSIGN_OR_RETURN(const net::Answers exact,
                        net::Ask(*reference, board, probes));
  net::Answers fast(board, probes.count);
  SPAR_RETURN_IF_ERROR(backend.Evaluate(net::InputsOf(probes), fast.room()));
  absl::Status status;
  const auto compare = [&](const char* name, auto head) {
    status.Update(
        CompareValues(name, fast.*head, exact.*head, kMaxForwardError));
  };
  compare("policy", &net::Answers::policy);
  compare("outcomes", &net::Answers::outcomes);
  compare("score", &net::Answers::score);
  compare("ownership", &net::Answers::ownership);
  return status;
}

absl::Status CheckAgreement(const Setup& setup) {
  absl::Status status;
  for (const char* name : {"go9", "international", "backgammon"})
    status.Update(CheckShippedNetwork(setup, name));
  return status;
}

}  // namespace spar::gpu_check
