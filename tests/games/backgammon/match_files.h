#ifndef SPAR_TESTS_GAMES_BACKGAMMON_MATCH_FILES_H_
#define SPAR_TESTS_GAMES_BACKGAMMON_MATCH_FILES_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "games/record.h"
#include "tests/support/scratch_folder.h"

namespace spar::backgammon {

struct MatchFile {
  std::vector<Record> games;
  std::vector<std::string> errors;  // Each from the line number on.
};

inline MatchFile ReadPath(const Path& path, const RecordOptions& options = {}) {
  MatchFile file;
  Must(ReadRecords(path, options, [&](absl::StatusOr<Record> record) {
    if (record.ok()) {
      file.games.push_back(*std::move(record));
    } else {
      file.errors.push_back(ErrorOf(record).substr(path.string().size() + 1));
    }
    return absl::OkStatus();
  }));
  return file;
}

// The file's name gives no hint of its format.
inline MatchFile ReadText(std::string_view text,
                          const RecordOptions& options = {}) {
  const ScratchFolder folder;
  return ReadPath(folder.Write("games.txt", text), options);
}

}  // namespace spar::backgammon

#endif  // SPAR_TESTS_GAMES_BACKGAMMON_MATCH_FILES_H_
