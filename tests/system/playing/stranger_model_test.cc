#include <cmath>
#include <filesystem>
#include <string>

#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/tiny_model.h"
#include "tests/system/process.h"

namespace spar {
namespace {

void ExpectModelRefused(const std::string& bytes, const Words& command,
                        const std::string& cause) {
  SCOPED_TRACE(testing::PrintToString(command));
  const ScratchFolder folder;
  folder.Write("gift.safetensors", bytes);
  const Finished finished = Spar(folder, command);
  EXPECT_EQ(finished.exit_status, 2);
  EXPECT_THAT(finished.errors, testing::MatchesRegex("error: [^\n]+\n"));
  EXPECT_THAT(finished.errors, testing::HasSubstr(cause));
  EXPECT_FALSE(std::filesystem::exists(folder / "runs"));
}

std::string ChangedModelFile(void (*change)(net::Model&)) {
  net::Model model = Must(net::ParseModel(TinyModelFile("go5", 1)));
  change(model);
  return net::SerializeModel(model);
}

TEST(SystemStrangersModel, IsRefusedWithItsNameAndTheCause) {
  const std::string sound = TinyModelFile("go5", 1);
  const auto expect = [](const std::string& bytes, const std::string& cause) {
    ExpectModelRefused(bytes, {"engine", "gift.safetensors"},
                       "gift.safetensors: " + cause);
  };
  expect(sound.substr(0, sound.size() / 2), "the file is truncated");
  expect(sound.substr(0, sound.size() - 1) + "A", "the file is corrupt");
  expect(absl::StrReplaceAll(
             sound, {{R"("format_version":"1")", R"("format_version":"2")"}}),
         "format version 2 is newer");
  expect(ChangedModelFile([](net::Model& m) {
           m.tensors["stem.conv"].values[0] = INFINITY;
         }),
         "tensor stem.conv has a value that is not finite");
  expect(ChangedModelFile([](net::Model& m) { m.game = "chess"; }),
         "unknown game 'chess'");
  expect(ChangedModelFile([](net::Model& m) { m.encoding.version = 99; }),
         "its inputs (feature version 99)");
}

// English and losing draughts have networks of the same shape.
TEST(SystemStrangersModel, IsRefusedForAnotherGame) {
  const std::string model = TinyModelFile("losing", 1);
  ExpectModelRefused(model, {"match", "english", "gift.safetensors", "random"},
                     "plays losing, not english");
  ExpectModelRefused(
      model, {"analyse", "gift.safetensors", "--game", "go9", "--position", ""},
      "plays losing, not go9");
  ExpectModelRefused(model, {"train", "english", "--from", "gift.safetensors"},
                     "this network for losing");
}

}  // namespace
}  // namespace spar
