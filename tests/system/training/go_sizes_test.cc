// Go on every board and under every rule, from training to a match.

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/system/run.h"

namespace spar {
namespace {

TEST(SystemGoSizes, AShippedNetworkPlaysEachBoard) {
  const ScratchFolder folder;
  for (const std::string game : {"go7", "go11", "go13", "go19"}) {
    const std::string match =
        OutputOf(folder, {"match", game, game + ",visits=1", "random",
                          "--games", "4", "--seed", "1", "--json"});
    EXPECT_EQ(Field(match, "score"), 1) << match;
  }
}

TEST(SystemGoSizes, AnalysisTakesTheShippedNetworkOfItsBoard) {
  const ScratchFolder folder;
  for (const auto& [game, trained] :
       std::vector<std::pair<std::string, std::string>>{{"go9", "go9"},
                                                        {"go10", "go13"},
                                                        {"go13", "go13"},
                                                        {"go14", "go19"},
                                                        {"go19", "go19"}}) {
    const auto opinion = [&](const std::string& model) {
      return Field(
          OutputOf(folder, {"analyse", model, "--game", game, "--position",
                            "D4", "--visits", "1", "--backend", "winograd",
                            "--precision", "float32", "--json"}),
          "value");
    };
    const double by_name = opinion("go9");
    for (const std::string file : {"go9", "go13", "go19"}) {
      const double by_file =
          opinion(std::filesystem::absolute("models/" + file + ".safetensors"));
      EXPECT_EQ(by_name == by_file, file == trained) << game << " by " << file;
    }
  }
}

TEST(SystemGoSizes, ARunGoesOnFromAnotherSizeUnderOtherRules) {
  const ScratchFolder folder;
  const std::string game =
      "go5,scoring=territory,suicide=yes,handicap=2,placement=free";
  // The handicap soon decides these games, so few positions are trainable.
  OutputOf(folder, {"train", game, "--from", "go9", "--dir", "run",
                    "--until-games", "100", "--seed", "1", "--threads", "2",
                    "--set", "window.min_positions=200"});
  EXPECT_GT(RunCount(folder, "steps"), 0);
  const std::string match =
      OutputOf(folder, {"match", "go9", "run,visits=8", "random", "--games",
                        "10", "--seed", "1", "--json"});
  EXPECT_GE(Field(match, "score"), 0.9) << match;
}

}  // namespace
}  // namespace spar
