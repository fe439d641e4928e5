#ifndef SPAR_EXPORT_LIBRARY_REPORT_H_
#define SPAR_EXPORT_LIBRARY_REPORT_H_

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "export/library/include/spar.h"
#include "games/game.h"
#include "search/root_move.h"

namespace spar::exports::capi {

inline spar_value ValueOf(const Game& game, const Outcome& outcome) {
  static_assert(sizeof(spar_value::chances) == sizeof(Outcome::chances));
  spar_value value = {};
  value.value = game.Value(outcome);
  value.lead = outcome.score;
  std::ranges::copy(outcome.chances, value.chances);
  return value;
}

// Turns the first player's outcome into the value for the viewer of `state`.
inline spar_value ViewersValue(const Game& game, const State& state,
                               const Outcome& outcome) {
  return ValueOf(game, search::OutcomeFor(state.viewer(), outcome, game));
}

// What a spar_report points into.
struct Report {
  // Valid until this changes.
  const spar_report* Publish(const State& state) {
    published = {.side = static_cast<spar_turn>(state.viewer()),
                 .value = value,
                 .choices = choices.data(),
                 .choice_count = choices.size(),
                 .line = line.data(),
                 .line_length = line.size(),
                 .ownership = ownership.empty() ? nullptr : ownership.data(),
                 .equities = equities.empty() ? nullptr : equities.data(),
                 .cube = cube ? &*cube : nullptr};
    return &published;
  }

  spar_value value = {};
  std::vector<spar_choice> choices;
  std::vector<Move> line;
  std::vector<float> ownership;
  std::vector<float> equities;
  std::optional<spar_cube> cube;
  spar_report published = {};
};

// With no line.
inline Report ReportOf(const Game& game,
                       std::span<const search::RootMove> moves) {
  Report report;
  for (const search::RootMove& move : moves) {
    report.choices.push_back(
        {move.move, move.prior, move.visits, ValueOf(game, move.outcome)});
    if (move.ply) report.equities.push_back(move.utility);
  }
  // The root's own mean also counts the bad moves that were explored.
  report.value = report.choices.front().value;
  if (const auto& cube = moves.front().cube)
    report.cube = {cube->no_double, cube->double_take, cube->double_pass};
  return report;
}

}  // namespace spar::exports::capi

#endif  // SPAR_EXPORT_LIBRARY_REPORT_H_
