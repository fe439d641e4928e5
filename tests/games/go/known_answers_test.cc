// The rules against known answers, read without the readers under test.

#include "tests/support/known_answers.h"

#include <regex>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "games/go/notation.h"
#include "games/go/position.h"
#include "games/go/scoring/count.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace spar::go {
namespace {

using Row = std::vector<std::string>;

Colour ColourOf(char letter) {
  return letter == 'B' ? Colour::kBlack : Colour::kWhite;
}

// Reads just as much SGF as these files use.
std::unique_ptr<Position> Replay(const std::string& sgf, Rules rules = {}) {
  SetUp set_up;
  std::vector<std::pair<Colour, Move>> moves;
  const auto point = [&](const std::string& text) -> Move {
    return text.empty() ? rules.pass()
                        : ((text[1] - 'a') * rules.size) + (text[0] - 'a');
  };
  const std::regex property(R"(([A-Z]*)\[([^\]]*)\])");
  std::string name;
  for (std::sregex_iterator match(sgf.begin(), sgf.end(), property), end;
       match != end; ++match) {
    if (match->length(1) > 0) name = match->str(1);
    const std::string value = match->str(2);
    if (name == "SZ") rules.size = std::stoi(value);
    if (name == "KM") rules.komi = std::stof(value);
    if (name == "AB") set_up.black.push_back(point(value));
    if (name == "AW") set_up.white.push_back(point(value));
    if (name == "B" || name == "W")
      moves.emplace_back(ColourOf(name[0]), point(value));
  }
  std::unique_ptr<Position> position = Must(Position::Start(rules, set_up));
  for (const auto& [colour, move] : moves) {
    position->Resume(colour);
    EXPECT_EQ(position->WhyIllegal(move), "");
    position->Play(move);
  }
  return position;
}

int CountStones(const Position& position) {
  int stones = 0;
  for (int point = 0; point < position.rules().points(); ++point)
    stones += position.StoneAt(point).has_value();
  return stones;
}

std::vector<Move> PointsOf(const Rules& rules, std::string_view list) {
  std::vector<Move> points;
  for (const std::string_view word : absl::StrSplit(list, ' ')) {
    if (word != "dead:" && word != "none")
      points.push_back(Must(ParseVertex(rules, word)));
  }
  return points;
}

float TerritoryScore(const Position& position, std::string_view dead) {
  return CountWithout(position, PointsOf(position.rules(), dead)).score;
}

void ExpectHandicap(const std::string& scheme, int size, int stones,
                    std::string_view points) {
  const Rules rules = {
      .size = size,
      .handicap = stones,
      .placement = scheme == "book" ? Placement::kBook : Placement::kFixed};
  const go::SetUp start = SetUpOf(*Position::Start(rules));
  EXPECT_THAT(start.black,
              testing::UnorderedElementsAreArray(PointsOf(rules, points)));
  EXPECT_EQ(start.mover, Colour::kWhite);
}

TEST(GoKnownAnswers, MovesAreLegalAndCaptureAsListed) {
  int checked = 0;
  for (const Row& row : KnownAnswers("go_rules.tsv")) {
    if (row[1] != "move") continue;
    SCOPED_TRACE(row[0]);
    ++checked;
    const std::unique_ptr<Position> position = Replay(row.back());
    position->Resume(ColourOf(row[2][0]));
    const Move move = Must(ParseVertex(position->rules(), row[2].substr(2)));
    ASSERT_EQ(position->IsLegal(move), row[3] == "legal");
    if (row[3] != "legal") continue;
    const int before = CountStones(*position);
    position->Play(move);
    EXPECT_EQ(before + 1 - CountStones(*position), std::stoi(row[7]));
  }
  EXPECT_EQ(checked, 18);
}

TEST(GoKnownAnswers, OtherRulesChangeTheAnswersAsListed) {
  const std::vector<std::pair<int, Rules>> columns = {
      {4, {.ko = Ko::kSituational}},
      {5, {.ko = Ko::kSimple}},
      {6, {.suicide = true}}};
  int checked = 0;
  for (const Row& row : KnownAnswers("go_rules.tsv")) {
    if (row[1] != "move") continue;
    for (const auto& [column, rules] : columns) {
      ++checked;
      const std::unique_ptr<Position> position = Replay(row.back(), rules);
      position->Resume(ColourOf(row[2][0]));
      EXPECT_EQ(position->ParseMove(row[2].substr(2)).ok(),
                row[column] == "legal")
          << row[0] << " under " << FormatRules(rules);
    }
  }
  EXPECT_EQ(checked, 54);
}

TEST(GoKnownAnswers, TerritoriesAreAsListed) {
  int checked = 0;
  for (const Row& row : KnownAnswers("go_rules.tsv")) {
    if (row[1] != "territory") continue;
    ++checked;
    const auto position = Replay(row.back(), {.scoring = Scoring::kTerritory});
    EXPECT_EQ(TerritoryScore(*position, row[2]), std::stof(row[3])) << row[0];
  }
  EXPECT_EQ(checked, 5);
}

TEST(GoKnownAnswers, HandicapsAreAsListed) {
  int checked = 0;
  for (const Row& row : KnownAnswers("go_handicaps.tsv")) {
    ++checked;
    ExpectHandicap(row[0], std::stoi(row[1]), std::stoi(row[2]), row[3]);
  }
  for (const Row& row : KnownAnswers("go_rules.tsv")) {
    if (row[1] != "handicap") continue;
    ++checked;
    const Row input = absl::StrSplit(row[2], ' ');
    ExpectHandicap(input[0], Replay(row.back())->rules().size,
                   std::stoi(input[1]), row[3]);
  }
  EXPECT_EQ(checked, 45);
}

TEST(GoKnownAnswers, CheshiresGamesCaptureAndCountAsListed) {
  int counted = 0;
  for (const Row& row : KnownAnswers("go_cheshire.tsv")) {
    SCOPED_TRACE(row[0]);
    const auto position = Replay(row.back(), {.scoring = Scoring::kTerritory});
    EXPECT_EQ(position->Prisoners(Colour::kBlack), std::stoi(row[3]));
    EXPECT_EQ(position->Prisoners(Colour::kWhite), std::stoi(row[4]));
    if (row[7] == "-") continue;
    ++counted;
    EXPECT_EQ(TerritoryScore(*position, row[6]), std::stof(row[7]));
  }
  EXPECT_EQ(counted, 3);
}

TEST(GoKnownAnswers, AreasAreAsListed) {
  int checked = 0;
  for (const Row& row : KnownAnswers("go_rules.tsv")) {
    if (row[1] != "area") continue;
    ++checked;
    EXPECT_EQ(Replay(row.back())->Score(), std::stof(row[3])) << row[0];
  }
  EXPECT_EQ(checked, 10);
}

TEST(GoKnownAnswers, CheshiresGamesReplayToTheListedAreas) {
  int checked = 0;
  for (const Row& row : KnownAnswers("go_cheshire.tsv")) {
    ++checked;
    EXPECT_EQ(Replay(row.back())->Score(), std::stof(row[5])) << row[0];
  }
  EXPECT_EQ(checked, 11);
}

}  // namespace
}  // namespace spar::go
