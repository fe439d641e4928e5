#ifndef SPAR_ENGINE_GTP_GO_GAME_RECORD_H_
#define SPAR_ENGINE_GTP_GO_GAME_RECORD_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "base/files.h"
#include "engine/gtp/go_game.h"

namespace spar {

// The first game of an SGF file, up to the position before the move of this
// number, from 1. What the file does not say is as in `current`.
absl::StatusOr<GoGame> ReadGoGame(const Path& path, int move_number,
                                  const GoGame& current);

// As SGF. Where one colour moved twice, the other passes in between.
std::string FormatGoGame(const GoGame& played,
                         std::optional<float> judged_score);

}  // namespace spar

#endif  // SPAR_ENGINE_GTP_GO_GAME_RECORD_H_
