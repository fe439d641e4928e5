#ifndef SPAR_CLI_PLAY_DIALOGUE_H_
#define SPAR_CLI_PLAY_DIALOGUE_H_

#include <ostream>

#include "absl/status/status.h"
#include "engine/process/line_reader.h"
#include "engine/session/game_session.h"

namespace spar::cli {

struct DialogueOptions {
  engine::Analyst analyst;
  GameStart start;  // Of the analyst's game.
  Turn person = Turn::kFirst;
  int threads = 1;
  uint64_t seed = 0;
  bool colour = false;  // As in TerminalStyle.
};

// Plays games with a person until `quit` or the end of the input. What the
// person mistypes is answered on `out`, and is no error.
absl::Status PlayWithPerson(const DialogueOptions& options,
                            engine::LineReader& in, std::ostream& out);

}  // namespace spar::cli

#endif  // SPAR_CLI_PLAY_DIALOGUE_H_
