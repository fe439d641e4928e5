#include "export/katago/katago.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "engine/gtp/player.h"
#include "games/go/rules.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "net/backends/torch/torch_network.h"
#include "net/model/adapt.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/status.h"

namespace spar::exports {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

// The one in docs/using-networks.md, less its settings for search.
constexpr std::string_view kConfig = R"(
logAllGTPCommunication = false
logSearchInfo = false
numSearchThreads = 1
koRule = POSITIONAL
scoringRule = AREA
multiStoneSuicideLegal = false
conservativePass = false
enablePassingHacks = false
)";

// Every number is random, so that none can be misplaced unnoticed.
net::Model RandomModel(const std::string& game = "go9",
                       const net::Architecture& architecture = {
                           .blocks = 2,
                           .channels = 48,
                           .pool_every = 2,
                           .value_channels = 32,
                           .value_hidden = 16}) {
  Random random(1);
  net::Model model = net::NewModel(game, Must(MakeGame(game))->encoding(),
                                   architecture, random);
  for (const net::TensorSpec& spec :
       net::TensorSpecs(architecture, model.encoding)) {
    std::vector<float>& values = model.tensors.at(spec.name).values;
    const float fan_in = static_cast<float>(values.size()) /
                         static_cast<float>(spec.shape.back());
    for (float& value : values) {
      using enum net::TensorSpec::Kind;
      if (spec.kind == kScale || spec.kind == kVariance) {
        value = 0.5F + random.Uniform();
      } else {
        value = random.Normal() / std::sqrt(spec.kind == kWeight ? fan_in : 9);
      }
    }
  }
  return model;
}

// Outputs under their names in the reply to `kata-raw-nn`.
using RawOutputs = std::map<std::string, std::vector<float>>;

RawOutputs ParseRawOutputs(std::string_view reply) {
  RawOutputs outputs;
  std::string name;
  for (const std::string_view word :
       absl::StrSplit(reply, absl::ByAnyChar(" \n"), absl::SkipEmpty())) {
    if (absl::ascii_islower(word.front())) {
      name = word == "policyPass" ? "policy" : word;
    } else {
      outputs[name].push_back(word == "NAN" ? 0 : std::stof(std::string(word)));
    }
  }
  return outputs;
}

RawOutputs Evaluate(net::Backend& backend, const Encoding& encoding,
                    const State& state) {
  std::vector<PointBits> points(encoding.points());
  std::vector<float> globals(encoding.globals);
  std::vector<float> policy(encoding.policy_size());
  std::vector<float> outcomes(2);
  std::vector<float> score(1);
  std::vector<float> ownership(encoding.points());
  state.Encode(points, globals);
  Must(backend.Evaluate({1, points, globals},
                        {policy, outcomes, score, ownership}));

  float total = 0;
  for (size_t move = 0; move < policy.size(); ++move) {
    total += policy[move] = state.IsLegal(move) ? std::exp(policy[move]) : 0;
  }
  for (float& share : policy) share /= total;
  const float white = state.turn() == Turn::kSecond ? 1 : -1;
  for (float& owner : ownership) owner = white * std::tanh(owner);
  const float win = 1 / (1 + std::exp(white * (outcomes[1] - outcomes[0])));
  const float lead = white * score[0] * kPointsPerScoreUnit;
  return {{"policy", policy},    {"whiteOwnership", ownership},
          {"whiteWin", {win}},   {"whiteLoss", {1 - win}},
          {"whiteLead", {lead}}, {"whiteScoreSelfplay", {lead}}};
}

bool Agree(const RawOutputs& ours, const RawOutputs& theirs) {
  return std::ranges::all_of(ours, [&](const auto& output) {
    const auto& [name, values] = output;
    // KataGo prints points to three decimals.
    const bool in_points = name == "whiteLead" || name == "whiteScoreSelfplay";
    return std::ranges::equal(values, theirs.at(name), [&](float a, float b) {
      return std::abs(a - b) < (in_points ? 2e-3 : 5e-5);
    });
  });
}

struct Trial {
  std::string file;
  int size;
  float komi;
  int positions;
};

std::ostream& operator<<(std::ostream& stream, const Trial& trial) {
  return stream << trial.file;
}

// The boards on which KataGo's outputs are not ours, along random games. This
// also holds our features to KataGo's, as any that differs changes every
// output.
std::vector<std::string> Disputes(const net::Model& model, const Trial& trial) {
  const auto& [file, size, komi, positions] = trial;
  const char* program = std::getenv("SPAR_KATAGO");
  const ScratchFolder folder;
  const auto game = Must(MakeGame(absl::StrCat("go", size, ",komi=", komi)));
  net::Model exported = model;
  if (size != model.encoding.height) {
    exported = net::AdaptModel(model, game->encoding(), game->points_input());
    exported.encoding = game->encoding();
  }
  Must(ExportKataGo(exported, folder / file));
  const std::vector<std::string> command = {
      program,       "gtp",     "-model",
      folder / file, "-config", folder.Write("gtp.cfg", kConfig)};
  const auto katago = Must(engine::GtpClient::Start(command, absl::Minutes(2)));
  Must(katago->Ask(absl::StrCat("boardsize ", size)));
  Must(katago->Ask(absl::StrCat("komi ", komi)));

  const auto backend =
      Must(net::MakeTorchNetwork(
               net::AdaptModel(model, game->encoding(), game->points_input()),
               game->encoding(), "cpu", "float32"))
          ->NewBackend();
  Random random(2);
  std::vector<Move> room(game->max_legal_moves());
  auto state = game->Start();
  std::vector<std::string> disputed;
  for (int i = 0; i < positions; ++i) {
    if (!Agree(Evaluate(*backend, game->encoding(), *state),
               ParseRawOutputs(Must(katago->Ask("kata-raw-nn 0"))))) {
      disputed.push_back(Must(katago->Ask("showboard")));
    }
    const std::span<Move> moves = state->PlausibleMoves(room);
    const Move move = moves[random.Below(static_cast<int>(moves.size()))];
    Must(katago->Ask(absl::StrCat("play ",
                                  state->turn() == Turn::kFirst ? "B " : "W ",
                                  state->FormatMove(move))));
    state->Play(move);
    if (state->turn() != Turn::kOver) continue;
    state = game->Start();
    Must(katago->Ask("clear_board"));
  }
  return disputed;
}

class KataGo : public testing::Test {
 protected:
  void SetUp() override {
    if (std::getenv("SPAR_KATAGO") == nullptr)
      GTEST_SKIP() << "SPAR_KATAGO does not name KataGo";
  }
};

TEST_F(KataGo, AgreesOnANetworkOfEverySizeAndScoring) {
  for (int size = go::kMinSize; size <= go::kMaxSize; ++size) {
    const std::string game =
        absl::StrCat("go", size, size % 3 == 0 ? ",scoring=territory" : "");
    const net::Architecture architecture = {
        .blocks = 1 + (size % 3),
        .channels = 32 + (16 * (size % 2)),
        .pool_every = size % 4,
        .pool_channels = size % 2 == 1 && size > 9 ? 32 : 16,
        .policy_channels = size % 5 == 0 ? 32 : 16,
        .value_channels = size % 7 == 0 ? 48 : 16};
    EXPECT_THAT(
        Disputes(RandomModel(game, architecture), {"net.bin", size, 0.5, 12}),
        IsEmpty())
        << game;
  }
}

class KataGoAgrees : public KataGo,
                     public testing::WithParamInterface<Trial> {};

TEST_P(KataGoAgrees, OnThePositionsOfRandomGames) {
  const std::vector<std::string> disputed = Disputes(RandomModel(), GetParam());
  // We give up on a tangled ladder sooner than KataGo does.
  EXPECT_LE(disputed.size(), GetParam().positions / 500)
      << absl::StrJoin(disputed, "\n");
}

INSTANTIATE_TEST_SUITE_P(Export, KataGoAgrees,
                         testing::Values(Trial{"net.bin", 9, 7, 1000},
                                         Trial{"net.txt", 6, 0.5, 500},
                                         Trial{"net.bin.gz", 13, 7.5, 500},
                                         Trial{"net.txt.gz", 4, -3, 300}));

TEST(ExportKataGo, TheNamesEndingSelectsTheEncoding) {
  const ScratchFolder folder;
  const auto exported = [&](const char* name) {
    Must(ExportKataGo(RandomModel(), folder / name));
    return Must(ReadFile(folder / name, 1 << 24));
  };
  EXPECT_THAT(exported("a.txt"), StartsWith("spar-b2c48-9x9\n8\n22\n19\n"));
  EXPECT_THAT(exported("a.txt"), Not(HasSubstr("@BIN@")));
  EXPECT_THAT(exported("a.bin"), HasSubstr("@BIN@"));
  EXPECT_THAT(exported("a.bin.gz"), StartsWith("\x1f\x8b"));
  EXPECT_THAT(ErrorOf(ExportKataGo(RandomModel(), folder / "a.gz")),
              HasSubstr("a.gz: KataGo needs a name that ends in"));
}

TEST(ExportKataGo, RefusesANetworkOfAnotherGame) {
  const ScratchFolder folder;
  net::Model model = RandomModel();
  model.game = "english";
  EXPECT_THAT(ErrorOf(ExportKataGo(model, folder / "a.bin")),
              HasSubstr("this one is for english"));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

}  // namespace
}  // namespace spar::exports
