#ifndef SPAR_TESTS_GAMES_GO_GO_RECORDS_H_
#define SPAR_TESTS_GAMES_GO_GO_RECORDS_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "games/record.h"
#include "games/registry.h"
#include "tests/support/status.h"

namespace spar::go {

struct GamesRead {
  std::vector<Record> games;
  std::vector<std::string> errors;
};

// The file's name, "f", gives no hint of its format.
inline GamesRead ReadGames(std::string_view text,
                           const RecordOptions& options = {}) {
  GamesRead read;
  Must(ParseRecords("f", text, options, [&](absl::StatusOr<Record> record) {
    if (record.ok()) {
      read.games.push_back(*std::move(record));
    } else {
      read.errors.push_back(ErrorOf(record));
    }
    return absl::OkStatus();
  }));
  return read;
}

// Fails the test, and leaves it, if any game is bad.
inline Record FirstGame(std::string_view text,
                        const RecordOptions& options = {}) {
  GamesRead read = ReadGames(text, options);
  if (!read.errors.empty()) Must(absl::UnknownError(read.errors.front()));
  return std::move(read.games.front());
}

inline std::string Reported(const char* file) {
  return Must(
      ReadFile(Path("tests/fixtures/reported") / file, kMaxRecordFileBytes));
}

// Those of each reported game on 19 lines.
inline constexpr std::string_view kTenMoves =
    "Q16 D4 Q3 D16 R5 O17 R14 K16 F3 C6";

inline RecordOptions PlayedAs(std::string_view game) {
  return {.game = Must(MakeGame(game))};
}

inline std::string TagOf(const Record& record, std::string_view name) {
  for (const Tag& tag : record.tags) {
    if (tag.name == name) return tag.value;
  }
  return "";
}

}  // namespace spar::go

#endif  // SPAR_TESTS_GAMES_GO_GO_RECORDS_H_
