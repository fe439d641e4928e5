#include "net/backends/select/candidates.h"

#include <algorithm>
#include <array>
#include <string>
#include <thread>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "gtest/gtest.h"
#include "hwy/targets.h"
#include "tests/net/sample_model.h"
#include "tests/support/status.h"

namespace spar::net {
namespace {

const Candidate kReference{"cpu", "libtorch", "float32"};
const Architecture kPooling{.blocks = 2, .channels = 48, .pool_every = 2};

std::vector<Candidate> OnCpu(const std::string& backend = "auto") {
  return Must(Candidates({.device = "cpu", .backend = backend}));
}

std::vector<Candidate> Tuned() {
  std::vector<Candidate> tuned = OnCpu();
  std::erase_if(tuned,
                [](const Candidate& c) { return c.backend == "libtorch"; });
  return tuned;
}

float Tolerance(const Candidate& candidate) {
  if (candidate.precision == "float32") return 2e-5F;
  return candidate.precision == "int16" ? 0.01F : 0.08F;
}

Answers AnswersOf(NetworkMaker& maker, const Candidate& candidate) {
  return Must(Ask(*Must(maker.Make(candidate)), maker.board(), maker.probes()));
}

void ExpectAgreement(const Model& model, const Encoding& board,
                     const std::vector<Candidate>& candidates) {
  NetworkMaker maker = Must(NetworkMaker::Create(model, board));
  const Answers exact = AnswersOf(maker, kReference);
  for (const Candidate& candidate : candidates) {
    EXPECT_LT(Gap(exact, AnswersOf(maker, candidate)), Tolerance(candidate))
        << candidate.name() << " on " << board.height << "x" << board.width;
  }
}

TEST(Backends, AgreeWithLibTorchOnEverySizeOfBoard) {
  const Model model = SampleModel(SampleEncoding(9, 9), kPooling, 1);
  for (int side = 2; side <= 19; ++side)
    ExpectAgreement(model, SampleEncoding(side, side), Tuned());
}

TEST(Backends, AgreeWithLibTorchOnAnyShapeOfNetwork) {
  Random random(2);
  for (int i = 0; i < 25; ++i) {
    SCOPED_TRACE(i);
    const Model model = RandomlyShapedModel(random);
    ExpectAgreement(model, model.encoding, Tuned());
  }
}

TEST(Backends, AgreeWithLibTorchOnEveryInstructionSetOfThisProcessor) {
  const absl::Cleanup restore = [] { hwy::SetSupportedTargetsForTest(0); };
  const Model model = SampleModel(SampleEncoding(8, 8), kPooling, 3);
  for (int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
    const int64_t target = left & -left;
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    ExpectAgreement(model, model.encoding, Tuned());
  }
}

TEST(Backends, GiveAPositionTheSameBitsInAnyBatch) {
  for (const int side : {4, 9, 11}) {
    const Encoding board = SampleEncoding(side, side);
    const Model model = SampleModel(board, kPooling, 4);
    NetworkMaker maker = Must(NetworkMaker::Create(model, board));
    const Inputs all = InputsOf(maker.probes());
    for (const Candidate& candidate : Tuned()) {
      const auto backend = Must(maker.Make(candidate))->NewBackend();
      Answers pieces(board, all.count);
      const Outputs room = pieces.room();
      size_t first = 0;
      for (const int count : {1, 0, 3, 7, 2, 19}) {
        Must(backend->Evaluate(
            {count, all.points.subspan(first * board.points()),
             all.globals.subspan(first * board.globals)},
            {room.policy.subspan(first * board.policy_size()),
             room.outcomes.subspan(first * board.outcomes),
             room.score.subspan(first),
             room.ownership.subspan(first * board.points())}));
        first += count;
      }
      EXPECT_TRUE(pieces == AnswersOf(maker, candidate)) << candidate.name();
    }
  }
}

TEST(Backends, TakeNewWeightsOfTheSameShapeAndKindOnly) {
  for (const Encoding& board :
       {SampleEncoding(5, 5), Encoding{.globals = 9, .outcomes = 6}}) {
    const std::array models = {
        SampleModel(board, kPooling, 1), SampleModel(board, kPooling, 2),
        SampleModel(board, {.blocks = 2, .channels = 32}, 3)};
    const auto make = [&](int model, const Candidate& candidate) {
      return Must(
          Must(NetworkMaker::Create(models[model], board)).Make(candidate));
    };
    const Probes& probes = models[1].probes;
    const auto all = Must(Candidates({.device = "cpu"}, KindOf(models[0])));
    for (const Candidate& candidate : all) {
      if (candidate.backend == "libtorch") continue;
      SCOPED_TRACE(candidate.name());
      const auto backend = make(0, candidate)->NewBackend();
      Answers answers(board, probes.count);
      Must(backend->Evaluate(InputsOf(probes), answers.room()));
      EXPECT_TRUE(backend->TakeWeights(*make(1, candidate)));
      EXPECT_FALSE(backend->TakeWeights(*make(2, candidate)));
      for (const Candidate& other : all) {
        if (other.name() == candidate.name()) continue;
        EXPECT_FALSE(backend->TakeWeights(*make(0, other))) << other.name();
      }
      Must(backend->Evaluate(InputsOf(probes), answers.room()));
      EXPECT_TRUE(answers == Must(Ask(*make(1, candidate), board, probes)));
    }
  }
}

TEST(Backends, ShareANetworkAmongThreads) {
  const Model model = SampleModel(SampleEncoding(9, 9), kPooling, 5);
  NetworkMaker maker = Must(NetworkMaker::Create(model, model.encoding));
  for (const Candidate& candidate : Tuned()) {
    const auto network = Must(maker.Make(candidate));
    const auto ask = [&] {
      return Must(Ask(*network, maker.board(), maker.probes()));
    };
    const Answers alone = ask();
    const auto check = [&] { EXPECT_TRUE(ask() == alone) << candidate.name(); };
    const std::jthread other(check);
    check();
  }
}

// With equal weights and saturated inputs, every sum is as large as can be.
TEST(WinogradInt16, ClipsHugeActivationsWithoutOverflow) {
  Random random(6);
  const Encoding board = SampleEncoding(9, 9);
  Model model =
      NewModel("sample", board, {.blocks = 1, .channels = 256}, random);
  for (const TensorSpec& spec : TensorSpecs(model.architecture, board)) {
    if (spec.kind == TensorSpec::Kind::kWeight)
      std::ranges::fill(model.tensors.at(spec.name).values, 0.01F);
  }
  NetworkMaker maker = Must(NetworkMaker::Create(model, board));
  const auto network = Must(maker.Make({"cpu", "winograd", "int16"}));
  Probes probes{1, std::vector<PointBits>(board.points()), {}};
  float before = 0;
  for (const float global : {0.1F, 1.0F, 2.0F, 4.0F, 10.0F, 100.0F, 1e4F}) {
    probes.globals.assign(board.globals, global);
    const float centre = Must(Ask(*network, board, probes)).ownership[40];
    EXPECT_GE(centre, before) << global;
    before = centre;
  }
  EXPECT_GT(before, 0);
}

}  // namespace
}  // namespace spar::net
