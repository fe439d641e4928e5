#include <rapidcheck.h>

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "games/formats/sgf.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/games/go/go_records.h"

namespace spar::go {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string Repeated(std::string_view text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

TEST(SgfSyntax, ReadsTheMainLineInEveryForm) {
  for (const char* sgf : {
           "(;SZ[9];B[ee];W[cc])",
           "(;SZ[9](;B[ee](;W[cc])(;W[dd];B[aa]))(;B[aa]))",
           "Hi (;-) (JST)\n\n( ;\r\nSZ [9] ; B\n[ee] ; W[c\nc] ;)\n-- bye",
           "(;GaMe[1]SiZe[9];Black[ee];White[cc])",
           "(;sz[9];b[EE];w[cc])",
           "(SZ[9];B[ee];W[cc])",
           "(;SZ[9:9]B[ee]W[cc])",
           R"((;SZ[9]C[;B[aa\]) \\];B[ee]LZ2[];W[cc]))",
           "(;SZ[9]PB[Ann [3k]];B[ee]C[Bob [2d]: hi];W[cc])",
           "\xEF\xBB\xBF(;SZ[9];B[ee];W[cc])",
       }) {
    EXPECT_EQ(FirstGame(sgf).FormatFinal(), "E5 C7") << sgf;
  }
}

TEST(SgfSyntax, DashesBetweenNodesAreSpace) {
  EXPECT_EQ(FirstGame(Reported("dashes.sgf")).FormatFinal(),
            "E5 C4 G4 D7 F7 C6");
  const Record record =
      FirstGame("(\n---\n;SZ[9]C[a\n---\n[b]\n-----\n;B[ee]\n---\n)");
  EXPECT_EQ(record.FormatFinal(), "E5");
  EXPECT_EQ(TagOf(record, "C"), "a\n---\n[b");
}

TEST(SgfSyntax, BracketsInTheTextAroundAGameAreNoSgf) {
  for (const char* text :
       {"From (KGS [archive]) in (US [2024])\n(;SZ[9]PB[a];B[ee])",
        "(;SZ[9]PB[a];B[ee])\nThanks :] (Ann)"}) {
    const GamesRead read = ReadGames(text);
    EXPECT_TRUE(read.errors.empty()) << text;
    EXPECT_EQ(read.games.size(), 1) << text;
  }
  EXPECT_EQ(FirstGame("1. 11-15 {see (WCM [1997])} *").game->name(), "english");
}

TEST(SgfSyntax, AnUnescapedBracketStaysInItsNameOrComment) {
  const Record reported = FirstGame(Reported("bracket-in-name.sgf"));
  EXPECT_EQ(reported.first_player, "Black :] player");
  EXPECT_EQ(reported.FormatFinal(), "E5 C4 G4 D7 F7 C6");
  for (const char* text :
       {"]", "a]]", "(so :]) it is", ":]; b", ":]) a :] b", "a ] (b)",
        "[A][B]Ann", "Ann [3k]: :] hi\nBob [2d]: hi", "(;B[aa]) wins"}) {
    const Record record = FirstGame(
        absl::StrCat("(;SZ[9]C[", text, "];B[ee]C[", text, "];W[cc])"));
    EXPECT_EQ(TagOf(record, "C"), text);
    EXPECT_EQ(record.FormatFinal(), "E5 C7") << text;
    EXPECT_EQ(TagOf(FirstGame(Must(FormatAnnotated(record, {}))), "C"), text);
  }
}

TEST(SgfSyntax, ABracketThatMayHideMovesIsRefused) {
  for (const char* sgf :
       {"(;C[a] oops ;B[ee];W[cc])", "(;PB[a] ? KM [6.5];B[ee])",
        "(;C[try ;B[aa];W[bb] here];B[ee])",
        "(;C[try (;B[aa];W[bb]) here];B[ee])"}) {
    const GamesRead read = ReadGames(sgf);
    EXPECT_THAT(read.errors, ElementsAre(HasSubstr("escape any ]"))) << sgf;
  }
}

TEST(SgfSyntax, NoUnescapedCommentSilentlyChangesTheMoves) {
  const std::vector<std::string> pieces = {"]", "]",  " ", "\n",  "(",    ")",
                                           ";", "hm", ":", "---", " [3k]"};
  EXPECT_TRUE(rc::check([&] {
    std::string comment;
    for (const std::string& piece :
         *rc::gen::container<std::vector<std::string>>(
             rc::gen::elementOf(pieces)))
      comment += piece;
    const GamesRead read =
        ReadGames(absl::StrCat("(;SZ[9];B[ee]C[", comment, "];W[cc];B[aa])"));
    if (read.errors.empty())
      RC_ASSERT(read.games.front().FormatFinal() == "E5 C7 A9");
  }));
}

TEST(SgfSyntax, SoftLineBreaksVanishAndOnlyCommentsKeepHardOnes) {
  const Record record =
      FirstGame("(;PB[A\\\r\nn\\n\r\nLee]GC[a\\\rb\r\nc\\]])");
  EXPECT_EQ(record.first_player, "Ann Lee");
  EXPECT_EQ(TagOf(record, "GC"), "ab\nc]");
}

TEST(SgfSyntax, DecodesEachGameOfACollectionOnItsOwn) {
  const std::vector<std::pair<std::string, std::string>> names = {
      {"PB[Ren\xE9]", "René"},
      {"PB[J\xFCrgen O\x92Neil]", "Jürgen O’Neil"},
      {"PB[Concei\xE7\xE3o]", "Conceição"},
      {"CA[GB2312]PB[\xD0\xBB]", "谢"},
      {"PB[古力]", "古力"},
      {"CA[UTF-8]PB[古力\xE6]", "古力\uFFFD"},
      {"CA[windows-1251]PB[\xC8\xEB\xFC\xFF]", "Илья"},
      {"CA[Shift_JIS]PB[\x83\x5C\x83\x5D\x95\x5C]", "ソゾ表"},
      {"PB[\xB3\x5C]CA[Big5]", "許"},
      {"CA[ISO-2022-JP]PB[\x1B$B%]\x1B(B]", "ポ"},
      {"CA[SJIS]PB[\x96\x7B\x88\xF6\x96\x56\x95\x5C]", "本因坊表"},
      {"CA[GBK]PB[\xB9\xC5\xC1\xA6]", "古力"},
      // A guess needs a few words to go by.
      {"CA[nonsense]PB[\xC0\xCC\xBC\xBC\xB5\xB9]"
       "EV[\xB9\xD9\xB5\xCF \xB4\xEB\xC8\xB8 \xB0\xE1\xBD\xC2]",
       "이세돌"},
  };
  std::string collection;
  for (const auto& [root, name] : names)
    absl::StrAppend(&collection, "(;GM[1]", root, ";B[pd])");
  const GamesRead read = ReadGames(collection);
  ASSERT_EQ(read.games.size(), names.size());
  for (size_t i = 0; i < names.size(); ++i) {
    EXPECT_EQ(read.games[i].first_player, names[i].second);
    EXPECT_EQ(read.games[i].FormatFinal(), "Q16");
  }
}

TEST(SgfSyntax, AByteOrderMarkSettlesTheEncoding) {
  EXPECT_EQ(FirstGame("\uFEFF(;PB[René])").first_player, "René");
  EXPECT_EQ(FirstGame("\uFEFF(;CA[GB2312]PB[René])").first_player, "René");
  EXPECT_EQ(TagOf(FirstGame("\uFEFF(;GC[Ren\xE9])"), "GC"), "Ren\uFFFD");
}

TEST(SgfSyntax, ReadsUtf16InEitherOrder) {
  std::string little;
  std::string big;
  for (const char16_t unit :
       std::u16string(u"\uFEFF(;CA[GB2312]PB[古力];B[pd])")) {
    little += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
    big += {static_cast<char>(unit >> 8), static_cast<char>(unit)};
  }
  EXPECT_EQ(FirstGame(little).first_player, "古力");
  EXPECT_EQ(FirstGame(big).first_player, "古力");
}

TEST(SgfSyntax, AnErrorCostsOneGame) {
  const GamesRead read = ReadGames(
      "(;GM[1];B[aa]?\n(;W[bb]\n(;B[cc])))\n"
      "(;GM[1];B[aa]\n(;W[bb]\n"
      "(;GM[1];B[ab])"
      "(;GM[1];B[aa]\n"
      "(;GM[1];B[aa]);W[bb])\n"
      "(;GM[6];W[21mj])(;GM[3])(;B[ac])");
  EXPECT_THAT(
      read.errors,
      ElementsAre("f:1: game 1: '?' is out of place",
                  "f:4: game 2: a ( is never closed",
                  "f:6: game 4: a ( is never closed",
                  "f:7: game 5: a ) ends the game before its last moves",
                  HasSubstr("f:8: game 7: cannot read GM[3]")));
  ASSERT_EQ(read.games.size(), 3);
  EXPECT_EQ(read.games[0].FormatFinal(), "A18");
  EXPECT_EQ(read.games[1].game->family(), "backgammon");
  EXPECT_EQ(read.games[2].number, 8);
}

TEST(SgfSyntax, AnyDepthWithinTheLimitIsReadAndWritten) {
  constexpr int kDepth = 200'000;
  const Record record = FirstGame(absl::StrCat(
      Repeated("(;", kDepth), "B[pd]", Repeated(")(;)", kDepth - 1), ")"));
  EXPECT_EQ(FirstGame(Must(FormatAnnotated(record, {}))).FormatFinal(), "Q16");
}

TEST(SgfSyntax, AGameOverALimitIsRefusedAndTheNextIsRead) {
  const GamesRead read =
      ReadGames(absl::StrCat("(", Repeated(";", kMaxSgfItems), ")(",
                             Repeated(";B[];W[]", 5001), ")(;B[pd])"));
  EXPECT_THAT(read.errors, ElementsAre(HasSubstr("limit of 1000000 nodes"),
                                       HasSubstr("limit of 10000 moves")));
  EXPECT_EQ(read.games.size(), 1);
}

TEST(SgfSyntax, AnyJumbleGivesErrorsOrGamesThatReadBack) {
  const std::vector<std::string> pieces = {
      "(",      ")",       ")",      ";",         ";",
      "[",      "]",       "\\",     "\x95",      "\n",
      "C",      "(;SZ[2]", ";B[aa]", ";W[ab]",    ";B[ba]",
      ";W[bb]", "B[]",     ";W[]",   "AB[aa:ba]", "AE[aa]",
      "AW[bb]", "HA[2]",   "PL[W]",  "TB[ab]",    "RU[Japanese]"};
  EXPECT_TRUE(rc::check([&] {
    std::string text = "(;SZ[2]";
    for (const std::string& piece :
         *rc::gen::container<std::vector<std::string>>(
             rc::gen::elementOf(pieces)))
      text += piece;
    const GamesRead read = ReadGames(text + ")");
    RC_ASSERT(!read.games.empty() || !read.errors.empty());
    for (const Record& record : read.games) {
      RC_ASSERT(record.game->ParsePosition(record.FormatFinal()).ok());
      RC_ASSERT(FirstGame(Must(FormatAnnotated(record, {}))).FormatFinal() ==
                record.FormatFinal());
    }
  }));
}

}  // namespace
}  // namespace spar::go
