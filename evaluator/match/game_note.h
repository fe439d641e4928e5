#ifndef SPAR_EVALUATOR_MATCH_GAME_NOTE_H_
#define SPAR_EVALUATOR_MATCH_GAME_NOTE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "evaluator/match/fixture_list.h"
#include "evaluator/match/match.h"

namespace spar {

// What a match writes in the remark of each game's record, so as to resume from
// its records whatever their format. docs/matches.md lists the fields.
struct GameNote {
  std::string match;  // Letters, digits and hyphens that tell it from others.
  uint64_t seed = 0;
  Fixture fixture = {};
  // Of its transcript, only whether it was forfeited is kept.
  GameReport report = {};
};

// Its number among the games between its two players, from 1.
inline int64_t GameNumber(const Fixture& fixture) {
  return (2 * fixture.pair.number) + fixture.leg + 1;
}

// One line, which no record format needs to escape.
std::string FormatGameNote(const GameNote& note);
std::optional<GameNote> ParseGameNote(std::string_view text);

}  // namespace spar

#endif  // SPAR_EVALUATOR_MATCH_GAME_NOTE_H_
