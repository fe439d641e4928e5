#include <spar.h>

#include <array>
#include <vector>

#include "base/random.h"
#include "gtest/gtest.h"
#include "tests/export/library/handles.h"

namespace spar::exports {
namespace {

TEST(LibraryPosition, TheStartsHaveTheirKnownMoves) {
  EXPECT_EQ(MovesOf(PositionOf(ModelOf("go9"))).size(), 82);
  EXPECT_EQ(MovesOf(PositionOf(ModelOf("english"))).size(), 7);
  EXPECT_EQ(MovesOf(PositionOf(ModelOf("international"))).size(), 9);
  EXPECT_EQ(spar_position_turn(PositionOf(ModelOf("backgammon")).get()),
            SPAR_DICE);
}

TEST(LibraryPosition, TextSurvivesARoundTripThroughoutRandomGames) {
  Random random(1);
  for (const char* game : {"go5", "go5,scoring=territory", "english",
                           "international", "backgammon"}) {
    const auto model = ModelOf(game);
    const auto position = PositionOf(model);
    while (spar_position_turn(position.get()) != SPAR_OVER) {
      const std::vector<spar_move> moves = MovesOf(position);
      const spar_move move = moves[random.Below(moves.size())];
      spar_move parsed = 0;
      Ok(spar_move_parse(position.get(), NameOf(position, move).c_str(),
                         &parsed));
      ASSERT_EQ(parsed, move) << game;
      const std::string text = TextOf(position);
      ASSERT_EQ(TextOf(PositionOf(model, text)), text);
      Ok(spar_position_play(position.get(), move));
    }
    EXPECT_THAT(MovesOf(position), testing::IsEmpty());
  }
}

TEST(LibraryPosition, ARefusalLeavesItAsItWas) {
  const auto position = PositionOf(ModelOf("go9"),
                                   "\xEF\xBB\xBF"
                                   "E5\r\n");
  spar_move move = 0;
  spar_value result;
  float chance = 0;
  EXPECT_THAT(spar_position_set(position.get(), "C3 C3"),
              FailsWith(SPAR_BAD_POSITION, "C3"));
  EXPECT_THAT(spar_move_parse(position.get(), "E5", &move),
              FailsWith(SPAR_ILLEGAL_MOVE, "E5"));
  EXPECT_THAT(spar_position_play(position.get(), ~spar_move{0}),
              FailsWith(SPAR_ILLEGAL_MOVE, "not legal"));
  EXPECT_THAT(spar_position_result(position.get(), &result),
              FailsWith(SPAR_WRONG_TURN, "not over"));
  EXPECT_EQ(spar_move_chance(position.get(), MovesOf(position)[0], &chance),
            SPAR_WRONG_TURN);
  EXPECT_EQ(TextOf(position), "E5");
}

TEST(LibraryPosition, ASmallBufferIsLeftAloneAndTheNeedIsGiven) {
  const auto position = PositionOf(ModelOf("go9"), "E5");
  std::array<spar_move, 2> moves = {7, 7};
  std::array<char, 2> text = {'?', '?'};
  size_t need = 0;
  EXPECT_EQ(spar_position_moves(position.get(), moves.data(), 2, &need),
            SPAR_TOO_SMALL);
  EXPECT_EQ(need, 81);
  EXPECT_EQ(spar_position_text(position.get(), text.data(), 2, &need),
            SPAR_TOO_SMALL);
  EXPECT_EQ(need, 2);
  EXPECT_THAT(moves, testing::Each(7));
  EXPECT_THAT(text, testing::Each('?'));
}

TEST(LibraryPosition, ACloneGoesItsOwnWay) {
  const auto position = PositionOf(ModelOf("go9"), "pass");
  spar_position* made = nullptr;
  Ok(spar_position_clone(position.get(), &made));
  const Handle<spar_position> clone(made, spar_position_free);
  spar_move pass = 0;
  Ok(spar_move_parse(made, "pass", &pass));
  Ok(spar_position_play(made, pass));
  spar_value result;
  Ok(spar_position_result(made, &result));
  EXPECT_EQ(result.value, -1);
  EXPECT_EQ(result.lead, -7);
  EXPECT_THAT(spar_position_play(made, pass),
              FailsWith(SPAR_ILLEGAL_MOVE, "over"));
  EXPECT_EQ(spar_position_turn(position.get()), SPAR_SECOND);
}

TEST(LibraryPosition, TheThrowsAreTwentyOneAndCertainTogether) {
  const auto position = PositionOf(ModelOf("backgammon"), "4HPwATDgc/ABMA");
  float total = 0;
  for (const spar_move thrown : MovesOf(position)) {
    float chance = 0;
    Ok(spar_move_chance(position.get(), thrown, &chance));
    total += chance;
  }
  EXPECT_EQ(MovesOf(position).size(), 21);
  EXPECT_NEAR(total, 1, 1e-5);
}

TEST(LibraryPosition, IsSetByAnXgidOrAMatchId) {
  const auto model = ModelOf("backgammon");
  for (const char* text :
       {"XGID=-b---BD-B---dE--ac-e----B-:0:0:1:62:0:0:0:0:10",
        "4HPhATCwZ/ABMA:cAkLAAAAAAAE"})
    EXPECT_EQ(TextOf(PositionOf(model, text)), "4HPhATCwZ/ABMA:cAkLAAAAAAAE");
}

}  // namespace
}  // namespace spar::exports
