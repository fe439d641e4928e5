#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "engine/process/tcp.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/tiny_model.h"
#include "tests/system/process.h"

namespace spar {
namespace {

// A match of `game` against `spar engine` with a network for `trained_as`.
Finished PlayEngine(const std::string& game, const std::string& trained_as) {
  const ScratchFolder folder;
  folder.Write("net.safetensors", TinyModelFile(trained_as, 1));
  return Spar(
      folder,
      {"match", game, "random",
       absl::StrCat("hub:'", SparBinary().string(), "' engine net.safetensors"),
       "--hub-level", "nodes=8", "--games", "2", "--threads", "1", "--json"});
}

TEST(SparHub, PlaysWholeGamesAgainstItsOwnEngine) {
  for (const Finished& match :
       {PlayEngine("international", "international"),
        PlayEngine("english,fen=W:WK14,30:BK5,K20", "english")}) {
    ASSERT_EQ(match.exit_status, 0) << match.errors;
    EXPECT_EQ(Field(match.output, "games"), 2);
    EXPECT_EQ(Field(match.output, "forfeits"), 0) << match.errors;
  }
}

TEST(SparHub, AnEngineForOtherRulesEndsTheMatch) {
  const Finished match = PlayEngine("losing", "english");
  EXPECT_EQ(match.exit_status, 2);
  EXPECT_THAT(match.errors,
              testing::HasSubstr("this network plays the variant english"));
}

TEST(SparDxp, AWholeMatchTakesOneConnection) {
  std::optional<Socket> listener = Must(Socket::Bind("127.0.0.1:0"));
  Must(listener->Listen());
  const ScratchFolder folder;
  Process match(
      folder.path(), SparBinary(),
      {"match", "international", "random", "dxp:" + listener->address(),
       "--games", "4", "--threads", "2", "--json"});
  engine::LineSocket peer(Must(listener->Accept()), '\0');
  listener.reset();
  for (auto line = peer.ReadLine(); line.ok(); line = peer.ReadLine()) {
    if (!line->starts_with('R')) continue;
    Must(peer.WriteLine("AResigner0"));
    Must(peer.WriteLine("E10"));
  }
  const Finished end = match.Wait();
  EXPECT_EQ(Field(end.output, "wins"), 4) << end.errors;
  EXPECT_EQ(Field(end.output, "forfeits"), 0);
}

}  // namespace
}  // namespace spar
