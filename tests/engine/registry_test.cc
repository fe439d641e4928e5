#include "engine/registry.h"

#include <set>

#include "engine/session/game_session.h"
#include "games/module.h"
#include "games/registry.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/search/fake_network.h"
#include "tests/search/toy_game.h"
#include "tests/support/status.h"

namespace spar::engine {
namespace {

using ::testing::HasSubstr;

// After the first player's only move, the second wins by move 1 and loses by 0.
[[maybe_unused]] const bool kToyAdded = [] {
  AddGameModule({.families = {"toy"}, .make = [](std::string_view) {
                   return std::make_shared<const search::ToyGame>(
                       std::vector<search::ToyPosition>{
                           {.turn = Turn::kFirst, .next = {1}},
                           {.turn = Turn::kSecond, .next = {2, 3}},
                           {.turn = Turn::kOver, .first_wins = 1},
                           {.turn = Turn::kOver, .first_wins = 0}});
                 }});
  return true;
}();

TEST(EngineRegistry, AGameIsFoundByItsFamily) {
  EXPECT_EQ(EngineModuleOf(*Must(MakeGame("go13,komi=0"))).title, "Go");
  EXPECT_EQ(EngineModuleOf(*Must(MakeGame("polish"))).title, "draughts");
  EXPECT_EQ(EngineModuleOf(*Must(MakeGame("backgammon,match=3"))).title,
            "backgammon");
}

TEST(EngineRegistry, NoTwoKindsOfPlayerAreStoredAlike) {
  std::set<int> ids = {0, Must(ParsePlayerSpec("random")).kind->id};
  for (const EngineModule& module : EngineModules()) {
    for (const PlayerKind& kind : module.players)
      EXPECT_TRUE(ids.insert(kind.id).second) << kind.name;
  }
}

TEST(GameWithNoEngineModule, IsPlayedAtRandomButByNoOtherGamesPlayers) {
  const auto game = Must(MakeGame("toy"));
  const auto make = [&](const std::string& name) {
    const PlayerSpec spec = Must(ParsePlayerSpec(name));
    return spec.kind->make({name, *game, spec});
  };
  EXPECT_EQ(Must(make("random"))->name(), "random");
  for (const char* name : {"gtp:engine", "hub:engine", "alphabeta", "gnubg"})
    EXPECT_THAT(ErrorOf(make(name)), HasSubstr("not toy"));
}

TEST(GameWithNoEngineModule, IsPlayedInAMatchByItsSearchWithNoJudge) {
  const auto game = Must(MakeGame("toy"));
  const auto player = NewNetworkPlayer(
      "fake", game, std::make_shared<search::FakeNetwork>(), {.visits = 20});
  EXPECT_EQ(player->NewAdjudicator(), nullptr);

  const auto group = player->NewBotGroup({});
  const auto bot = group->NewBot();
  const auto state = game->Start();
  Must(bot->Begin({.adjudicated = true}));
  bot->Observe(*state, 0);
  state->Play(0);
  std::optional<Decision> decision;
  while (!(decision = Must(bot->Think(*state)))) {
    Must(group->Submit());
    Must(group->Collect());
  }
  EXPECT_EQ(decision->move, 1);
}

TEST(GameWithNoEngineModule, IsPlayedAgainstAPerson) {
  const auto game = Must(MakeGame("toy"));
  GameSession session = Must(GameSession::Begin({game}));
  Must(session.Play(0));
  EXPECT_TRUE(Must(session.Step(NewOpponent(
      {game, std::make_shared<search::FakeNetwork>(), {.visits = 20}}, {}))));
  EXPECT_EQ(session.result().value().winner, Turn::kSecond);
}

}  // namespace
}  // namespace spar::engine
