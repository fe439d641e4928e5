#include <rapidcheck.h>

#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/plain_text.h"
#include "games/go/go.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/games/go/go_records.h"

namespace spar::go {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string Edited(const char* file, std::string_view from,
                   std::string_view to) {
  return absl::StrReplaceAll(PlainText(Reported(file)), {{from, to}});
}

TEST(GoServerRecord, EachFormatGivesTheSameGameAndIsAnnotatedAsSgf) {
  for (const char* file : {"tygem.gib", "wbaduk.ngf", "pandanet.ugf"}) {
    SCOPED_TRACE(file);
    for (const std::string& text :
         {Reported(file), PlainText(Reported(file)),
          Must(FormatAnnotated(FirstGame(Reported(file)), {}))}) {
      const Record record = FirstGame(text);
      EXPECT_EQ(record.game->name(),
                "go19,komi=6.5,scoring=territory,ko=simple");
      EXPECT_EQ(record.FormatFinal(), kTenMoves);
      EXPECT_EQ(record.first_player, "BlackPlayer");
      EXPECT_EQ(record.second_player, "WhitePlayer");
      EXPECT_EQ(record.result, "W+R");
    }
  }
}

TEST(GoServerRecord, HandicapsAndPassesAreEachServersOwn) {
  for (const auto& [text, final] : {
           std::pair{"\\HS\n\\HE\n\\GS\nINI 0 1 3 &4\nSKI 0 2\nSTO 0 3 1 15 "
                     "15\nSKI 0 4\n\\GE",
                     "black=D16,Q16,D4 turn=W pass Q4 pass"},
           {"\n9\nw\nb\n\n3\n0\n0\n\n5\n\n2\nPMABWHHHH\nPMACBAAAA",
            "black=C7,G7,C3 turn=W G3 pass"},
           {"[Header]\nSize=9\nHdcp=3,0.50\nCoordinateType=IGS\n[Data]\nGG,B1,"
            "0,0\n"
            "CC,B1,0,0\nGC,B1,0,0\nCG,W1,1,0\nYA,B1,2,0",
            "black=G7,C3,G3 turn=W C7 pass"},
       }) {
    const Record record = FirstGame(text);
    EXPECT_EQ(record.FormatFinal(), final);
    EXPECT_EQ(RulesOf(*record.game)->handicap, 3);
    EXPECT_TRUE(record.implied.empty());
  }
}

TEST(GoServerRecord, ResultsAreWrittenAsInSgf) {
  for (const auto& [file, from, to, result] : {
           std::tuple{"tygem.gib", "GRLT:4,ZIPSU:0", "GRLT:0,ZIPSU:115",
                      "B+11.5"},
           {"tygem.gib", "GRLT:4", "GRLT:8", "W+T"},
           {"tygem.gib", "GRLT:4", "GRLT:255", ""},
           {"wbaduk.ngf", "White wins by resign!", "Black wins by 10.5!",
            "B+10.5"},
           {"wbaduk.ngf", "wins by resign!", "loses on time!", "B+T"},
           {"pandanet.ugf", "W,C", "B,7.50", "B+7.5"},
           {"pandanet.ugf", "W,C", "D,", "0"},
       }) {
    EXPECT_EQ(FirstGame(Edited(file, from, to)).result, result);
  }
}

TEST(GoServerRecord, NamesAreInTheServersCharacterSets) {
  // Where the file declares none, a guess needs a few words to go by.
  const char* korean =
      "\xC0\xCC\xBC\xBC\xB5\xB9\xB9\xD9\xB5\xCF\xB4\xEB\xC8\xB8\xB0\xE1\xBD"
      "\xC2";
  for (const auto& [file, bytes, name] : {
           std::tuple{"tygem.gib", korean, "이세돌바둑대회결승"},
           {"wbaduk.ngf", korean, "이세돌바둑대회결승"},
           {"wbaduk.ngf", "[Ann] Lee\\", "[Ann] Lee\\"},
           {"pandanet.ugf", "\x83\x5C\x83\x5D", "ソゾ"},
       }) {
    EXPECT_EQ(FirstGame(Edited(file, "BlackPlayer", bytes)).first_player, name);
  }
  EXPECT_EQ(
      FirstGame(absl::StrReplaceAll(Edited("tygem.gib", "Global", "China"),
                                    {{"BlackPlayer", "\xB9\xC5\xC1\xA6"}}))
          .first_player,
      "古力");
  EXPECT_EQ(FirstGame("\uFEFF" + Edited("pandanet.ugf", "BlackPlayer", "古力"))
                .first_player,
            "古力");
}

TEST(GoServerRecord, OlderLayoutsAreRead) {
  const Record ngf = FirstGame(
      "GICup\nGIBob 1D\nGIAnn "
      "2D\nGI\nGI\nGI2006-9-5\nGI13\nGI0\nGI0\nGI6\nGI1\nPMABBBCCB\nGI1");
  EXPECT_EQ(ngf.game->name(), "go13,komi=6.5,scoring=territory,ko=simple");
  EXPECT_EQ(ngf.FormatFinal(), "A12");
  EXPECT_EQ(TagOf(ngf, "DT"), "2006-09-05");
  const Record gib =
      FirstGame("\\HS\n\\[GAMETAG=S0,G55,W1,Z25,T30\\]\n\\HE\n\\GS\n\\GE");
  EXPECT_EQ(RulesOf(*gib.game)->komi, 5.5);
  EXPECT_EQ(gib.result, "W+2.5");
  EXPECT_EQ(FirstGame("[Header]\nCoordinateType=JPN\n[Data]\nAB,B1,1,0")
                .FormatFinal(),
            "A18");
}

TEST(GoServerRecord, TygemsSizeReverseKomiAndAccountsCountButNotItsCommentary) {
  const Record record = FirstGame(
      "\\HS\n\\[GIBOKIND=China\\]\n\\[GAMEINFOMAIN=DUM:5,GONGJE:0,LINE:9\\]\n"
      "\\[BUSERINFO=BID:b,BNICK:\xBF\xC2\xBD\xE0\\]\n\\HE\n\\GS\nSTO 0 2 1 4 "
      "4\n"
      "\\GE\n\\RS\nSKILFUL\nSTO 0 2 1 3 3\n\\RE");
  EXPECT_EQ(record.game->name(), "go9,komi=-5,scoring=territory,ko=simple");
  EXPECT_EQ(record.FormatFinal(), "E5");
  EXPECT_EQ(record.first_player, "柯洁");
}

TEST(GoServerRecord, PandanetsCommentsStayWithTheirMoves) {
  const Record record = FirstGame(
      Reported("pandanet.ugf") +
      "[Figure]\n.Text,1\nBold\n.EndText\n.Fig,1\nAA,B1,1,0\n.EndFig\n"
      "[ReviewComment]\n.Comment,3\nCalm\n");
  EXPECT_THAT(Must(FormatAnnotated(record, {})),
              HasSubstr(";B[pd]C[Bold];W[dp]C[Calm];B[pq]"));
}

TEST(GoServerRecord, ABadFileIsRefusedWithItsLineAndCause) {
  for (const auto& [file, from, to, error] : {
           std::tuple{"tygem.gib", "2 3 15", "2 3 19",
                      "f:16: game 1: 'STO 0 3 2 3 19' is off a board of 19 "
                      "lines (read as Tygem's GIB)"},
           {"tygem.gib", "2 3 15", "2 15 3",
            "f:16: game 1, move 2: Q16 is illegal"},
           {"tygem.gib", "2 3 15", "2 3", "cannot read the move"},
           {"tygem.gib", "INI 0 1 0", "INI 0 1 10", "a handicap of 10"},
           {"tygem.gib", "\\GE", "", "cut short"},
           {"wbaduk.ngf", "\n19\n", "\n21\n", "has 21 lines"},
           {"wbaduk.ngf", "\n6\n", "\nsix\n", "cannot read the komi 'six'"},
           {"wbaduk.ngf", "PMACW", "PMACX",
            "f:14: game 1: cannot read the move"},
           {"wbaduk.ngf", "\n10\n", "\n11\n", "cut short, at 10 of its 11"},
           {"pandanet.ugf", "Moves=10", "Moves=11", "cut short"},
           {"pandanet.ugf", "[Data]", "", "no [Data]"},
           {"pandanet.ugf", "DD,W1", "DT,W1", "off a board"},
       }) {
    EXPECT_THAT(ReadGames(Edited(file, from, to)).errors,
                ElementsAre(HasSubstr(error)));
  }
  for (const char* file : {"tygem.gib", "wbaduk.ngf", "pandanet.ugf"}) {
    EXPECT_THAT(ReadGames(Reported(file) + "\n" + Reported(file)).errors,
                ElementsAre(HasSubstr("a file holds one")));
  }
}

TEST(GoServerRecord, AnyDamageGivesAnErrorOrAGameThatReadsBack) {
  const std::vector<const char*> files = {"tygem.gib", "wbaduk.ngf",
                                          "pandanet.ugf"};
  const std::vector<std::string> pieces = {
      "", "\n", "-", "9", "]", "\\", ",", "Y", "\x95", "99999999999"};
  EXPECT_TRUE(rc::check([&](uint64_t seed) {
    Random random(seed);
    std::string text = Reported(*rc::gen::elementOf(files));
    for (int edits = 1 + random.Below(3); edits > 0; --edits) {
      const int at = random.Below(static_cast<int>(text.size()));
      text.replace(at, random.Below(4), *rc::gen::elementOf(pieces));
    }
    for (const Record& record : ReadGames(text).games) {
      const Record again = FirstGame(Must(FormatAnnotated(record, {})));
      RC_ASSERT(again.game->name() == record.game->name());
      RC_ASSERT(again.FormatFinal() == record.FormatFinal());
    }
  }));
}

}  // namespace
}  // namespace spar::go
