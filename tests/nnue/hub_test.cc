#include <sstream>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "engine/hub/notation.h"
#include "engine/hub/server.h"
#include "games/draughts/fen.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "net/backends/cpu/nnue.h"
#include "net/model/model_file.h"
#include "tests/support/status.h"

namespace spar::engine {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

std::string Pos(std::string_view fen, std::string_view moves = "") {
  const draughts::Rules& rules = draughts::kEnglish;
  return absl::StrCat(
      "pos pos=", FormatHubBoard(rules, Must(ParseFen(rules, fen))),
      " moves=\"", moves, "\"\n");
}

TEST(HubWithAlphaBeta, PondersAnalysesAndAnnouncesAWin) {
  const auto network =
      net::cpu::MakeNnue(Must(net::LoadModel("models/english.safetensors")));
  std::ostringstream output;
  HubServer server(Must(MakeGame("english")), *network,
                   {.search = {.threads = 2}}, output);
  const auto send = [&](const std::string& lines, int polls) {
    output.str("");
    for (const std::string_view line : absl::StrSplit(lines, '\n'))
      Must(server.Obey(line));
    Must(server.Think([&] { return polls-- > 0; }));
    return output.str();
  };
  EXPECT_THAT(send(Pos("B:W21-32:B1-12") + "level nodes=500\ngo ponder", 1000),
              AllOf(HasSubstr("nodes=500"), Not(HasSubstr("done"))));
  EXPECT_THAT(send("ponder-hit", 1000), ContainsRegex("done move=.* ponder="));

  // The only move is a capture.
  EXPECT_THAT(
      send(Pos("B:W21-32:B1-12", "11-15 22-18") + "level infinite\ngo analyze",
           50),
      AllOf(HasSubstr("pv=\"15x22x18 "), Not(HasSubstr("done"))));
  EXPECT_THAT(send("stop", 0), HasSubstr("done move=15x22x18"));

  EXPECT_THAT(send(Pos("B:W13:BK1") + "go think", 1000),
              AllOf(HasSubstr("score=99.9"), HasSubstr("done move=")));
}

}  // namespace
}  // namespace spar::engine
