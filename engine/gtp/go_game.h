#ifndef SPAR_ENGINE_GTP_GO_GAME_H_
#define SPAR_ENGINE_GTP_GO_GAME_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/files.h"
#include "games/game.h"
#include "games/go/position.h"
#include "games/go/rules.h"
#include "games/go/scoring/dead_stones.h"

namespace spar::engine {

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
  // Whether `mover` may play there under any of the usual rules, which differ
  // on suicide and repetition, and whether under all.
  bool SomeRulesAllow(Move move) const;
  bool AllRulesAllow(Move move) const;
  // Black's stones before White's first turn, if there are two or more. A row
  // of plays is a set-up, and no handicap, unless the next ones alternate.
  int Handicap() const;
  // With the handicap bonus in the komi.
  go::Rules CountingRules() const;

  // Some rules must allow the move.
  void Add(go::Colour colour, Move move);
  // Takes every stone off, and keeps the rules.
  void Clear();

  go::Rules rules = {};  // Their handicap is 0: its stones are in the set-up.
  go::HandicapBonus bonus = go::HandicapBonus::kNone;
  // Whether dead stones are lifted by agreement under area scoring too.
  bool friendly_pass = false;
  // Or the referee may count by area or by territory.
  bool scoring_known = false;
  go::SetUp set_up = {};
  std::vector<Play> plays = {};
  go::Colour mover = go::Colour::kBlack;  // Who is expected to play next.
};

// The first game of an SGF file, up to the position before the move of this
// number, from 1. What the file does not say is as in `current`.
absl::StatusOr<GoGame> ReadGoGame(const Path& path, int move_number,
                                  const GoGame& current);

// As SGF. Where one colour moved twice, the other passes in between.
std::string FormatGoGame(const GoGame& played,
                         const std::optional<go::Verdict>& verdict);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_GTP_GO_GAME_H_
