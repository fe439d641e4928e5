#include "net/model/adapt.h"

#include <algorithm>
#include <span>

#include "gmock/gmock.h"
#include "net/backends/select/load_network.h"
#include "rapidcheck/gtest.h"
#include "tests/net/sample_model.h"
#include "tests/support/status.h"

namespace spar::net {
namespace {

constexpr int kKomiInput = 3;
constexpr Architecture kPooling = {.blocks = 2, .pool_every = 2};

Answers AnswersOn(const Model& model, const Encoding& board,
                  const Probes& probes) {
  const auto network =
      Must(LoadNetwork(model, board, {"cpu", "winograd", "float32"}));
  return Must(Ask(*network, board, probes));
}

// Leaves each convolution its middle tap, so that no point sees an edge.
Model WithoutNeighbours(Model model) {
  for (auto& [name, tensor] : model.tensors) {
    if (tensor.shape.size() != 4) continue;
    const std::span<float> values = tensor.values;
    const size_t tap = values.size() / 9;
    std::ranges::fill(values.first(4 * tap), 0.0F);
    std::ranges::fill(values.last(4 * tap), 0.0F);
  }
  return model;
}

RC_GTEST_PROP(AdaptModel, SeesFourCopiesOfABoardAsThatBoard, (uint64_t seed)) {
  const Encoding small = SampleEncoding(3, 3);
  const Encoding large = SampleEncoding(6, 6);
  const Model model = WithoutNeighbours(SampleModel(small, kPooling, seed));
  const Answers before = AnswersOn(model, small, ProbesFor(model, small));

  Probes copies = ProbesFor(model, large);
  for (int i = 0; i < copies.count; ++i)
    copies.globals[(i * large.globals) + kKomiInput] *= 4;
  const Answers after =
      AnswersOn(AdaptModel(model, large, kKomiInput), large, copies);

  for (size_t i = 0; i < before.outcomes.size(); ++i)
    RC_ASSERT(std::abs(after.outcomes[i] - before.outcomes[i]) < 1e-3F);
  for (size_t i = 0; i < before.score.size(); ++i)
    RC_ASSERT(std::abs(after.score[i] - (4 * before.score[i])) < 1e-3F);
}

RC_GTEST_PROP(AdaptModel, IgnoresAnInputThatIsNewToIt, (uint64_t seed)) {
  const Encoding board = SampleEncoding(3, 3);
  Encoding wider = board;
  ++wider.globals;
  const Model model = SampleModel(board, kPooling, seed);
  Model adapted = AdaptModel(model, wider);
  for (int i = 1; i <= adapted.probes.count; ++i)
    adapted.probes.globals[(i * wider.globals) - 1] = 1;

  RC_ASSERT(Gap(AnswersOn(model, board, model.probes),
                AnswersOn(adapted, wider, adapted.probes)) < 1e-5F);
  RC_ASSERT(AdaptModel(adapted, board).tensors == model.tensors);
}

}  // namespace
}  // namespace spar::net
