#ifndef SPAR_CLI_PLAY_DIALOGUE_H_
#define SPAR_CLI_PLAY_DIALOGUE_H_

#include <cstdint>
#include <ostream>
#include <string>

#include "absl/status/status.h"
#include "cli/play/game.h"
#include "engine/process/line_reader.h"

namespace spar::cli {

struct DialogueOptions {
  Turn person = Turn::kFirst;
  uint64_t seed = 0;
  bool colour = false;     // As in BoardView.
  std::string start = {};  // As in Transcript, and valid.
};

// Plays games with a person until `quit` or the end of the input. What the
// person mistypes is answered on `out`, and is no error.
absl::Status PlayWithPerson(const engine::Analyst& analyst,
                            HouseOpponent& opponent,
                            const DialogueOptions& options,
                            engine::LineReader& in, std::ostream& out);

}  // namespace spar::cli

#endif  // SPAR_CLI_PLAY_DIALOGUE_H_
