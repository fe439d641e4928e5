#ifndef SPAR_CLI_MATCH_LOG_H_
#define SPAR_CLI_MATCH_LOG_H_

#include <cstdint>
#include <fstream>
#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "cli/match_report.h"
#include "evaluator/match.h"
#include "games/game.h"

namespace spar {

// The file that --records names. What it held stays until a game is written.
class RecordFile {
 public:
  // With an empty path nothing is written.
  static absl::StatusOr<RecordFile> Open(std::string path);

  absl::Status Write(std::string_view record);

 private:
  absl::Status Check();

  std::string path_;
  std::ofstream stream_;
  bool written_ = false;
};

// Counts and records a match's pairs in the order of their numbers, and shows
// progress on standard error. Taking them as they end would let short games
// sway a sequential test, and timing change a seeded match.
class MatchLog {
 public:
  MatchLog(const Game& game, Standing& standing, RecordFile& records);

  absl::Status Add(const PairReport& pair);

  // Counts the pairs that wait for earlier ones, which will now never end.
  absl::Status Finish();

 private:
  absl::Status CountFirstWaiting();
  void ShowProgress();
  void EraseProgress();

  const Game& game_;
  Standing& standing_;
  RecordFile& records_;
  std::map<int64_t, PairReport> waiting_;
  bool on_terminal_;
  absl::Time next_showing_;
  bool line_is_live_ = false;
};

}  // namespace spar

#endif  // SPAR_CLI_MATCH_LOG_H_
