#include <spar.h>

#include <array>
#include <string>

#include "gtest/gtest.h"
#include "tests/export/library/handles.h"

namespace spar::exports {
namespace {

TEST(LibraryNull, EachPointerThatIsNeededIsRefusedByName) {
  const auto own_model = ModelOf("backgammon");
  const auto own_engine = EngineOf(own_model);
  const auto own_position = PositionOf(own_model);
  spar_model* model = own_model.get();
  spar_engine* engine = own_engine.get();
  spar_position* position = own_position.get();
  spar_move move = MovesOf(own_position).front();
  spar_model* new_model = nullptr;
  spar_engine* new_engine = nullptr;
  spar_position* new_position = nullptr;
  const spar_report* report = nullptr;
  spar_value value = {};
  std::array<char, 4096> room = {};
  char* text = room.data();
  size_t count = 0;
  float chance = 0;

  const auto lacks = [](const std::string& name) {
    return FailsWith(SPAR_BAD_ARGUMENT, name + " is NULL");
  };
  EXPECT_THAT(spar_model_load(nullptr, nullptr, &new_model), lacks("name"));
  EXPECT_THAT(spar_model_load("go9", nullptr, nullptr), lacks("model"));
  EXPECT_THAT(spar_model_parse(nullptr, 1, nullptr, &new_model),
              lacks("bytes"));
  EXPECT_THAT(spar_model_parse(text, 1, nullptr, nullptr), lacks("model"));
  EXPECT_THAT(spar_position_new(nullptr, &new_position), lacks("model"));
  EXPECT_THAT(spar_position_new(model, nullptr), lacks("position"));
  EXPECT_THAT(spar_position_clone(nullptr, &new_position), lacks("position"));
  EXPECT_THAT(spar_position_clone(position, nullptr), lacks("clone"));
  EXPECT_THAT(spar_position_set(nullptr, ""), lacks("position"));
  EXPECT_THAT(spar_position_set(position, nullptr), lacks("text"));
  for (const auto write : {spar_position_text, spar_position_diagram}) {
    EXPECT_THAT(write(nullptr, text, room.size(), &count), lacks("position"));
    EXPECT_THAT(write(position, nullptr, room.size(), &count), lacks("text"));
    EXPECT_THAT(write(position, nullptr, 1, &count), lacks("text"));
  }
  EXPECT_THAT(spar_position_result(nullptr, &value), lacks("position"));
  EXPECT_THAT(spar_position_result(position, nullptr), lacks("result"));
  EXPECT_THAT(spar_position_moves(nullptr, &move, 1, &count),
              lacks("position"));
  EXPECT_THAT(spar_position_moves(position, nullptr, 1, &count),
              lacks("moves"));
  EXPECT_THAT(spar_position_moves(position, &move, 1, nullptr), lacks("count"));
  EXPECT_THAT(spar_position_play(nullptr, move), lacks("position"));
  EXPECT_THAT(spar_move_parse(nullptr, "31", &move), lacks("position"));
  EXPECT_THAT(spar_move_parse(position, nullptr, &move), lacks("text"));
  EXPECT_THAT(spar_move_parse(position, "31", nullptr), lacks("move"));
  EXPECT_THAT(spar_move_text(nullptr, move, text, 9), lacks("position"));
  EXPECT_THAT(spar_move_text(position, move, nullptr, 9), lacks("text"));
  EXPECT_THAT(spar_move_chance(nullptr, move, &chance), lacks("position"));
  EXPECT_THAT(spar_move_chance(position, move, nullptr), lacks("chance"));
  EXPECT_THAT(spar_engine_new(nullptr, nullptr, &new_engine), lacks("model"));
  EXPECT_THAT(spar_engine_new(model, nullptr, nullptr), lacks("engine"));
  EXPECT_THAT(spar_evaluate(nullptr, &position, 1, &report), lacks("engine"));
  EXPECT_THAT(spar_evaluate(engine, nullptr, 1, &report), lacks("positions"));
  EXPECT_THAT(spar_evaluate(engine, &new_position, 1, &report),
              lacks("position"));
  EXPECT_THAT(spar_evaluate(engine, &position, 1, nullptr), lacks("reports"));
  EXPECT_THAT(spar_search(nullptr, position, nullptr, &report),
              lacks("engine"));
  EXPECT_THAT(spar_search(engine, nullptr, nullptr, &report),
              lacks("position"));
  EXPECT_THAT(spar_search(engine, position, nullptr, nullptr), lacks("report"));
  EXPECT_THAT(spar_stop_new(nullptr), lacks("stop"));
}

TEST(LibraryNull, AFunctionWithNoStatusTakesIt) {
  EXPECT_EQ(spar_model_info(nullptr), nullptr);
  EXPECT_EQ(spar_position_turn(nullptr), SPAR_OVER);
  spar_stop_request(nullptr);
  spar_stop_free(nullptr);
  spar_engine_free(nullptr);
  spar_position_free(nullptr);
  spar_model_free(nullptr);
}

}  // namespace
}  // namespace spar::exports
