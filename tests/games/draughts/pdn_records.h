#ifndef SPAR_TESTS_GAMES_DRAUGHTS_PDN_RECORDS_H_
#define SPAR_TESTS_GAMES_DRAUGHTS_PDN_RECORDS_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "games/draughts/records/pdn_reader.h"
#include "games/record.h"
#include "tests/support/status.h"

namespace spar::draughts {

using Records = std::vector<absl::StatusOr<Record>>;

// Every game of a text, as if it were the file "club.pdn".
inline Records ReadAll(std::string_view text,
                       const RecordOptions& options = {}) {
  Records records;
  Must(PdnReader().read({"club.pdn", ".pdn", text, options},
                        [&](absl::StatusOr<Record> record) {
                          records.push_back(std::move(record));
                          return absl::OkStatus();
                        }));
  return records;
}

inline Record ReadFirst(std::string_view text,
                        const RecordOptions& options = {}) {
  return Must(std::move(ReadAll(text, options).at(0)));
}

}  // namespace spar::draughts

#endif  // SPAR_TESTS_GAMES_DRAUGHTS_PDN_RECORDS_H_
