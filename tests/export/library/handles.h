#ifndef SPAR_TESTS_EXPORT_LIBRARY_HANDLES_H_
#define SPAR_TESTS_EXPORT_LIBRARY_HANDLES_H_

#include <spar.h>

#include <array>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "gmock/gmock.h"

namespace spar::exports {

template <typename T>
using Handle = std::unique_ptr<T, void (*)(T*)>;

inline void Ok(spar_status status) {
  if (status != SPAR_OK) throw std::runtime_error(spar_error());
}

MATCHER_P2(FailsWith, code, cause, "") {
  *result_listener << "and the error is: " << spar_error();
  return arg == code &&
         std::string(spar_error()).find(cause) != std::string::npos;
}

inline Handle<spar_model> ModelOf(const char* name,
                                  spar_model_options options = {}) {
  options.size = sizeof options;
  spar_model* model = nullptr;
  Ok(spar_model_load(name, &options, &model));
  return {model, spar_model_free};
}

inline Handle<spar_position> PositionOf(const Handle<spar_model>& model,
                                        const std::string& text = "") {
  spar_position* made = nullptr;
  Ok(spar_position_new(model.get(), &made));
  Handle<spar_position> position(made, spar_position_free);
  Ok(spar_position_set(made, text.c_str()));
  return position;
}

inline Handle<spar_engine> EngineOf(const Handle<spar_model>& model,
                                    spar_engine_options options = {}) {
  options.size = sizeof options;
  spar_engine* engine = nullptr;
  Ok(spar_engine_new(model.get(), &options, &engine));
  return {engine, spar_engine_free};
}

inline std::vector<spar_move> MovesOf(const Handle<spar_position>& position) {
  size_t count = 0;
  spar_position_moves(position.get(), nullptr, 0, &count);
  std::vector<spar_move> moves(count);
  Ok(spar_position_moves(position.get(), moves.data(), count, &count));
  return moves;
}

inline std::string TextOf(const Handle<spar_position>& position) {
  size_t length = 0;
  spar_position_text(position.get(), nullptr, 0, &length);
  std::string text(length, '?');
  Ok(spar_position_text(position.get(), text.data(), length + 1, nullptr));
  return text;
}

inline std::string NameOf(const Handle<spar_position>& position,
                          spar_move move) {
  std::array<char, SPAR_MOVE_TEXT> name = {};
  Ok(spar_move_text(position.get(), move, name.data(), name.size()));
  return name.data();
}

inline spar_report Searched(const Handle<spar_engine>& engine,
                            const Handle<spar_position>& position,
                            spar_limits limits) {
  limits.size = sizeof limits;
  const spar_report* report = nullptr;
  Ok(spar_search(engine.get(), position.get(), &limits, &report));
  return *report;
}

inline spar_report Evaluated(const Handle<spar_engine>& engine,
                             const Handle<spar_position>& position) {
  const spar_position* one = position.get();
  const spar_report* report = nullptr;
  Ok(spar_evaluate(engine.get(), &one, 1, &report));
  return *report;
}

inline std::span<const spar_choice> ChoicesOf(const spar_report& report) {
  return {report.choices, report.choice_count};
}

}  // namespace spar::exports

#endif  // SPAR_TESTS_EXPORT_LIBRARY_HANDLES_H_
