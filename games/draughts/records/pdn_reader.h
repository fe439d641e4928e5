#ifndef SPAR_GAMES_DRAUGHTS_RECORDS_PDN_READER_H_
#define SPAR_GAMES_DRAUGHTS_RECORDS_PDN_READER_H_

#include <string_view>

#include "absl/status/status.h"
#include "games/record.h"

namespace spar::draughts {

// Plays the main line of each game in `text`, and hands it to `sink`. A game
// whose tags name no rules is read by the likeliest under which it is legal.
// `file` is only for errors.
absl::Status ReadPdn(std::string_view file, std::string_view text,
                     const RecordOptions& options, RecordSink sink);

}  // namespace spar::draughts

#endif  // SPAR_GAMES_DRAUGHTS_RECORDS_PDN_READER_H_
