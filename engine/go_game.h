#ifndef SPAR_ENGINE_GO_GAME_H_
#define SPAR_ENGINE_GO_GAME_H_

#include <memory>
#include <vector>

#include "games/game.h"
#include "games/go/handicap.h"
#include "games/go/position.h"
#include "games/go/rules.h"

namespace spar {

using go::HandicapBonus;

// A game of Go as a controller tells it: either colour may move at any time,
// even after two passes.
struct GoGame {
  struct Play {
    go::Colour colour;
    Move move;

    bool operator==(const Play&) const = default;
  };

  // The start of a game under `rules`, with any handicap on fixed points.
  static GoGame Start(const go::Rules& rules);

  // The position after the last play, which may have ended the game.
  std::unique_ptr<go::Position> Replay() const;
  // The same, open for `mover` to play on.
  std::unique_ptr<go::Position> Resumed() const;
  // Black's stones before White's first turn, if there are two or more.
  int Handicap() const;
  // With the handicap bonus in the komi.
  go::Rules CountingRules() const;

  // The move must be legal.
  void Add(go::Colour colour, Move move);
  // Takes every stone off, and keeps the rules.
  void Clear();

  go::Rules rules = {};  // Their handicap is 0: its stones are in the set-up.
  HandicapBonus bonus = HandicapBonus::kNone;
  // Whether dead stones are lifted by agreement under area scoring too.
  bool friendly_pass = false;
  go::SetUp set_up = {};
  std::vector<Play> plays = {};
  go::Colour mover = go::Colour::kBlack;  // Who is expected to play next.
};

}  // namespace spar

#endif  // SPAR_ENGINE_GO_GAME_H_
