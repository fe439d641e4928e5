#include <pthread.h>
#include <spar.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <limits>
#include <system_error>
#include <thread>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "base/random.h"
#include "engine/loader/open_model.h"
#include "gtest/gtest.h"
#include "search/leaf_batch.h"
#include "tests/export/library/handles.h"
#include "tests/support/status.h"

namespace spar::exports {
namespace {

constexpr const char* kOpeningThreeOne = "4HPwATDgc/ABMA:31";

int VisitsOf(const spar_report& report) {
  int visits = 0;
  for (const spar_choice& choice : ChoicesOf(report)) visits += choice.visits;
  return visits;
}

void ExpectSound(const spar_report& report,
                 const Handle<spar_position>& position) {
  std::vector<spar_move> moves;
  float priors = 0;
  for (const spar_choice& choice : ChoicesOf(report)) {
    moves.push_back(choice.move);
    priors += choice.prior;
    EXPECT_LE(std::abs(choice.value.value), 3.001);
  }
  std::vector<spar_move> legal = MovesOf(position);
  std::ranges::sort(legal);
  std::ranges::sort(moves);
  EXPECT_EQ(moves, legal);
  EXPECT_NEAR(priors, 1, 1e-3) << TextOf(position);
  EXPECT_EQ(report.side, spar_position_turn(position.get()));
}

TEST(LibraryEvaluate, GivesTheNetworksOwnOutputs) {
  const engine::ModelAndGame opened = Must(engine::OpenModel("go9"));
  const auto network = Must(engine::LoadNetworkFor(opened.model, *opened.game,
                                                   {.precision = "float32"}));
  const auto state = Must(opened.game->ParsePosition("E5 A1 C3 A9 G7"));
  search::LeafBatch batch(opened.game, *network);
  batch.WantOwnership();
  const int slot = batch.Add(*state, 0);
  Must(batch.Evaluate());

  const auto model = ModelOf("go9", {.precision = "float32"});
  const auto engine = EngineOf(model);
  const auto position = PositionOf(model, "E5 A1 C3 A9 G7");
  const spar_report report = Evaluated(engine, position);
  EXPECT_EQ(report.side, SPAR_SECOND);
  EXPECT_LT(report.value.value, -0.3);  // White has thrown two moves away.
  EXPECT_NEAR(report.value.lead, -batch.outcome(slot).score, 1e-3);
  EXPECT_NEAR(report.ownership[40], batch.ownership(slot, 40), 1e-4);
  const spar_choice& best = report.choices[0];
  for (const spar_choice& choice : ChoicesOf(report)) {
    EXPECT_LE(choice.prior, best.prior);
    EXPECT_NEAR(std::log(choice.prior / best.prior),
                batch.logit(slot, state->PolicyIndex(choice.move)) -
                    batch.logit(slot, state->PolicyIndex(best.move)),
                1e-3);
  }
}

TEST(LibraryEvaluate, ABatchOfAWholeGameAgreesWithOneAtATime) {
  Random random(2);
  for (const char* game : {"go9", "english", "backgammon"}) {
    const auto model = ModelOf(game, {.precision = "float32"});
    std::vector<Handle<spar_position>> owned;
    owned.push_back(PositionOf(model));
    std::vector<const spar_position*> positions = {owned.back().get()};
    while (spar_position_turn(positions.back()) != SPAR_OVER) {
      const std::vector<spar_move> moves = MovesOf(owned.back());
      spar_position* next = nullptr;
      Ok(spar_position_clone(positions.back(), &next));
      owned.emplace_back(next, spar_position_free);
      Ok(spar_position_play(next, moves[random.Below(moves.size())]));
      positions.push_back(next);
    }
    const auto together = EngineOf(model);
    const auto apart = EngineOf(model);
    std::vector<const spar_report*> reports(positions.size());
    Ok(spar_evaluate(together.get(), positions.data(), positions.size(),
                     reports.data()));
    for (size_t i = 0; i < owned.size(); ++i) {
      EXPECT_NEAR(reports[i]->value.value,
                  Evaluated(apart, owned[i]).value.value, 1e-4);
      if (spar_position_turn(positions[i]) <= SPAR_SECOND)
        ExpectSound(*reports[i], owned[i]);
    }
    spar_value result;
    Ok(spar_position_result(positions.back(), &result));
    EXPECT_EQ(reports.back()->value.value, reports.back()->side == SPAR_FIRST
                                               ? result.value
                                               : -result.value);
  }
}

TEST(LibraryEvaluate, ARefusalNamesThePositionAndLeavesNoReport) {
  const auto model = ModelOf("go9");
  const auto engine = EngineOf(model);
  const auto ours = PositionOf(model);
  const auto other = PositionOf(ModelOf("go7"));
  const std::array<const spar_position*, 2> positions = {ours.get(),
                                                         other.get()};
  const spar_report stale = {};
  std::array<const spar_report*, 2> reports = {&stale, &stale};
  EXPECT_THAT(
      spar_evaluate(engine.get(), positions.data(), 2, reports.data()),
      FailsWith(SPAR_WRONG_GAME, "positions[1]: the position is one of go7"));
  EXPECT_THAT(reports, testing::Each(nullptr));
  reports.fill(&stale);
  EXPECT_EQ(spar_evaluate(nullptr, positions.data(), 2, reports.data()),
            SPAR_BAD_ARGUMENT);
  EXPECT_THAT(reports, testing::Each(nullptr));
}

TEST(LibrarySearch, MakesTheFivePointWithAnOpeningThreeOne) {
  const auto model = ModelOf("backgammon");
  const auto engine = EngineOf(model);
  const auto position = PositionOf(model, kOpeningThreeOne);
  EXPECT_EQ(NameOf(position, Evaluated(engine, position).choices[0].move),
            "8/5 6/5");
  const spar_report report = Searched(engine, position, {.plies = 1});
  EXPECT_EQ(NameOf(position, report.line[0]), "8/5 6/5");
  EXPECT_EQ(report.choices[0].visits, 1 + 21);
}

// The side on roll bears off with 26 rolls of the 36, or else loses.
TEST(LibrarySearch, DecidesOnTheCube) {
  const auto model = ModelOf("backgammon");
  const auto engine = EngineOf(model);
  const auto position =
      PositionOf(model, "XGID=--B---------------------a-:0:0:1:00:0:0:0:0:10");
  const spar_report doubler = Searched(engine, position, {.plies = 2});
  ASSERT_NE(doubler.cube, nullptr);
  EXPECT_NEAR(doubler.cube->no_double, 16.0 / 36, 1e-5);
  EXPECT_NEAR(doubler.equities[0], 32.0 / 36, 1e-5);
  EXPECT_EQ(NameOf(position, doubler.line[0]), "double");
  Ok(spar_position_play(position.get(), doubler.line[0]));
  const spar_report taker = Evaluated(engine, position);
  EXPECT_EQ(taker.side, SPAR_SECOND);
  EXPECT_EQ(NameOf(position, taker.choices[0].move), "take");
  EXPECT_EQ(Evaluated(engine, PositionOf(model, kOpeningThreeOne)).cube,
            nullptr);
}

TEST(LibrarySearch, GivesNoChanceToAGammonThatHasBeenSaved) {
  const auto model = ModelOf("backgammon");
  const auto engine = EngineOf(model);
  const auto check = [](const spar_value& value) {
    EXPECT_THAT(value.chances, testing::ElementsAre(0, 0, testing::Gt(0.5),
                                                    testing::Lt(0.5), 0, 0));
    EXPECT_LE(value.value, 1);
  };
  check(Evaluated(engine, PositionOf(model, "ufUAECIUAAAAAA")).value);
  for (const char* text : {"ufUAECIUAAAAAA:21", "W7sABIPtAAAAAA:31"}) {
    const auto position = PositionOf(model, text);
    check(Evaluated(engine, position).value);
    check(Searched(engine, position, {.plies = 2}).value);
  }
}

TEST(LibrarySearch, BeatsRandomMovesFromEitherSide) {
  Random random(3);
  for (const char* game : {"go7", "english", "losing"}) {
    const auto model = ModelOf(game);
    const auto engine = EngineOf(model);
    for (const spar_turn side : {SPAR_FIRST, SPAR_SECOND}) {
      const auto position = PositionOf(model);
      float expected = 0;
      for (spar_turn turn;
           (turn = spar_position_turn(position.get())) != SPAR_OVER;) {
        const std::vector<spar_move> moves = MovesOf(position);
        spar_move move = moves[random.Below(moves.size())];
        if (turn == side) {
          const spar_report report = Searched(engine, position, {.visits = 24});
          ExpectSound(report, position);
          move = report.choices[0].move;
          expected = report.value.value;
        }
        Ok(spar_position_play(position.get(), move));
      }
      spar_value result;
      Ok(spar_position_result(position.get(), &result));
      EXPECT_EQ(result.value, side == SPAR_FIRST ? 1 : -1) << game;
      EXPECT_GT(expected, 0.5) << game;
    }
  }
}

TEST(LibrarySearch, KeepsTheTreeOnlyForAPositionThatFollows) {
  const auto model = ModelOf("go9");
  const auto engine = EngineOf(model);
  const auto position = PositionOf(model, "E5");
  const spar_report first = Searched(engine, position, {.visits = 100});
  EXPECT_EQ(VisitsOf(first), 99);
  const spar_choice best = first.choices[0];
  Ok(spar_position_play(position.get(), best.move));
  EXPECT_EQ(VisitsOf(Searched(engine, position, {.visits = 1})),
            best.visits - 1);
  EXPECT_EQ(VisitsOf(Searched(engine, PositionOf(model, "E5"), {.visits = 1})),
            0);
}

TEST(LibrarySearch, EndsAtEachKindOfLimit) {
  const auto model = ModelOf("go5");
  const auto position = PositionOf(model);
  const auto timed = EngineOf(model);
  EXPECT_LT(VisitsOf(Searched(timed, position, {.seconds = 1e-9})), 2);
  EXPECT_EQ(VisitsOf(Searched(timed, position, {})), 799);
  const auto cramped = EngineOf(model, {.threads = 2, .tree_megabytes = 1});
  EXPECT_LT(VisitsOf(Searched(cramped, position, {.visits = 100'000})), 20'000);
}

TEST(LibrarySearch, AStopFromAnotherThreadEndsItEvenBeforeItBegins) {
  for (const auto& [game, text] :
       {std::pair{"go9", ""}, {"backgammon", kOpeningThreeOne}}) {
    const auto model = ModelOf(game);
    const auto position = PositionOf(model, text);
    const auto engine = EngineOf(model, {.threads = 2});
    spar_stop* made = nullptr;
    Ok(spar_stop_new(&made));
    const Handle<spar_stop> stop(made, spar_stop_free);
    std::jthread stopper([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
      spar_stop_request(made);
    });
    ExpectSound(Searched(engine, position, {.stop = made}), position);
    stopper.join();
    const auto fresh = EngineOf(model);
    EXPECT_LE(Searched(fresh, position, {.stop = made}).choices[0].visits, 1);
  }
}

TEST(LibrarySearch, EnginesOnManyThreadsShareAModelAndAPosition) {
  const auto model = ModelOf("english");
  const auto position = PositionOf(model);
  const auto value = [&] {
    const auto engine = EngineOf(model, {.seed = 5});
    return Searched(engine, position, {.visits = 60}).value.value;
  };
  const float alone = value();
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads)
    thread = std::jthread([&] { EXPECT_EQ(value(), alone); });
}

TEST(LibrarySearch, GoesOnAloneWhenNoThreadCanBeStarted) {
  const auto model = ModelOf("go5");
  const auto engine = EngineOf(model, {.threads = 4});
  pthread_attr_t usual;
  pthread_attr_t impossible;
  ASSERT_EQ(pthread_getattr_default_np(&usual), 0);
  pthread_attr_init(&impossible);
  pthread_attr_setstacksize(&impossible, size_t{1} << 60);
  ASSERT_EQ(pthread_setattr_default_np(&impossible), 0);
  const absl::Cleanup restore = [&] {
    pthread_setattr_default_np(&usual);
    pthread_attr_destroy(&usual);
    pthread_attr_destroy(&impossible);
  };
  EXPECT_THROW(std::jthread([] {}), std::system_error);
  EXPECT_EQ(VisitsOf(Searched(engine, PositionOf(model), {.visits = 200})),
            199);
}

TEST(LibrarySearch, RefusesWhatItCannotSearchAndThenGoesOn) {
  const auto go = ModelOf("go9");
  const auto engine = EngineOf(go);
  const auto search = [&](const Handle<spar_position>& position,
                          spar_limits limits = {}) {
    limits.size = sizeof limits;
    const spar_report* report = nullptr;
    return spar_search(engine.get(), position.get(), &limits, &report);
  };
  EXPECT_THAT(search(PositionOf(go, "pass pass")),
              FailsWith(SPAR_WRONG_TURN, "over"));
  EXPECT_THAT(search(PositionOf(ModelOf("go7"))),
              FailsWith(SPAR_WRONG_GAME, "go7"));
  EXPECT_THAT(search({nullptr, spar_position_free}),
              FailsWith(SPAR_BAD_ARGUMENT, "position is NULL"));
  EXPECT_THAT(search(PositionOf(go), {.visits = -1}),
              FailsWith(SPAR_BAD_ARGUMENT,
                        "visits is -1; it must be from 0 to 2147483647"));
  EXPECT_THAT(search(PositionOf(go), {.plies = 1}),
              FailsWith(SPAR_BAD_ARGUMENT, "dice"));
  EXPECT_THAT(search(PositionOf(go),
                     {.seconds = std::numeric_limits<double>::quiet_NaN()}),
              FailsWith(SPAR_BAD_ARGUMENT, "seconds"));
  EXPECT_EQ(search(PositionOf(ModelOf("go9")), {.visits = 2}), SPAR_OK);
}

}  // namespace
}  // namespace spar::exports
