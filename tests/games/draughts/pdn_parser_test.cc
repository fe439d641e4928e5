#include "games/draughts/records/pdn_parser.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/status.h"

namespace spar::draughts {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

// Each game's main line and terminator, or its error.
std::vector<std::string> Parse(std::string_view text) {
  std::vector<std::string> games;
  for (PdnParser parser("f", text); !parser.done();) {
    const absl::StatusOr<PdnGame> game = parser.Next();
    std::string& line = games.emplace_back(game.status().message());
    if (!game.ok()) continue;
    for (const PdnMove& move : game->moves) line += move.text + " ";
    line += game->terminator;
  }
  return games;
}

std::string FirstTag(std::string_view text) {
  return Must(PdnParser("f", text).Next()).tags.at(0).value;
}

std::string Repeat(std::string_view text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

TEST(PdnParser, KeepsOnlyTheMainLine) {
  EXPECT_THAT(Parse("% 9-13\n1.32-28!? $14 {a ( [ %} 19-23(?) (1... 18-23 "
                    "(17-22) {)}) 2. ... 28x19 *"),
              ElementsAre("32-28 19-23 28x19 *"));
}

TEST(PdnParser, ReadsEveryWayToWriteAMove) {
  EXPECT_THAT(Parse("1- 7 06-11 4 x 27x38 a3b4 c3:e5 b10-a9 1/2-1/2"),
              ElementsAre("1-7 06-11 4x27x38 a3b4 c3:e5 b10-a9 1/2-1/2"));
}

TEST(PdnParser, TellsAResultFromAMoveThatBeginsLikeIt) {
  EXPECT_THAT(Parse("1-12 1-1 1-18 2-0 2-07 0-1"),
              ElementsAre("1-12 1-1", "1-18 2-0", "2-07 0-1"));
}

TEST(PdnParser, TakesNoCommentForAGame) {
  EXPECT_THAT(Parse("{club} [A \"\"] 9-13 * {won}\n\xEF\xBB\xBF[A \"\"] * {}"),
              ElementsAre("9-13 *", "*"));
  EXPECT_THAT(Parse(" % nothing\n\x1A"), IsEmpty());
}

TEST(PdnParser, GivesTagsInUtf8WithoutEscapes) {
  EXPECT_EQ(FirstTag(R"([ White  "a \"b\" \\ c]" ])"), R"(a "b" \ c])");
  EXPECT_EQ(FirstTag("[Site \"C:\\games\\\"]\r\n"), "C:\\games\\");
  EXPECT_EQ(FirstTag("[White \"Ren\xE9\"]"), "René");
  EXPECT_EQ(FirstTag("[White \"高文龙\"]"), "高文龙");
}

TEST(PdnParser, CountsLinesWhateverEndsThem) {
  for (const char* end : {"\n", "\r\n", "\r"}) {
    EXPECT_THAT(Parse(absl::StrCat("{", end, "}", end, "7. 9-13 oops")),
                ElementsAre("f:3: game 1, move 7: 'oops' is not a move, a "
                            "result or a comment"));
  }
}

TEST(PdnParser, ABadGameCostsOnlyItself) {
  for (const auto& [bad, cause] : {
           std::pair{"1. 9-13 {open *", "never closed"},
           {"1. 9-13 {a {b} c} *", "do not nest"},
           {"1. 9-13 (9-14 *", "variation is not closed"},
           {"1. 9-13 ) 22-18 *", "closes no variation"},
           {"1. 9-13 22-18 2. 1-0", "has no move"},
           {"1. 9-13", "must end with *"},
           {"[White \"a \"b\"\"]\n[Black \"c\"] 9-13 *", "write a tag as"},
           {"[White \"a]\n[Black \"c\"] 9-13 *", "write a tag as"},
           {"[FEN \"a\"]\n[FEN \"b\"] *", "second FEN"},
       }) {
    EXPECT_THAT(Parse(absl::StrCat("[A \"\"]\n", bad, "\n[A \"\"] 11-15 *")),
                ElementsAre(HasSubstr(cause), "11-15 *"));
  }
  EXPECT_THAT(Parse("9-13 oops 1-0 11-15 *"),
              ElementsAre(HasSubstr("oops"), "11-15 *"));
}

TEST(PdnParser, VariationsNestToAnyDepth) {
  EXPECT_THAT(Parse(absl::StrCat("9-13", Repeat("(9-14", 200'000),
                                 Repeat(")", 200'000), "*")),
              ElementsAre("9-13 *"));
}

TEST(PdnParser, RefusesAGameBeyondItsLimits) {
  EXPECT_THAT(Parse(Repeat("1-5 ", kMaxPdnPlies + 1)),
              ElementsAre(HasSubstr("at most 10000 plies")));
  EXPECT_THAT(Parse(Repeat("[A \"\"]", kMaxPdnTags + 1)),
              ElementsAre(HasSubstr("at most 1000 tags")));
}

TEST(PdnParser, ComesToTheEndOfAnyTextAndPlacesEachError) {
  constexpr std::string_view kLetters = "[]{}()\"\\/%$!*.-x: \n012aF\xE9";
  Random random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string text = round % 2 == 0 ? "" : "[A \"";
    for (int i = random.Below(30); i > 0; --i)
      text += kLetters[random.Below(kLetters.size())];
    PdnParser parser("f", text);
    for (size_t games = 0; !parser.done(); ++games) {
      ASSERT_LT(games, text.size()) << text;
      const absl::Status status = parser.Next().status();
      if (status.ok()) continue;
      ASSERT_THAT(status.message(), StartsWith("f:"));
    }
  }
}

}  // namespace
}  // namespace spar::draughts
