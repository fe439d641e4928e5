#include "cli/match_log.h"

#include <unistd.h>

#include <cerrno>
#include <iostream>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/status_macros.h"
#include "cli/subcommand.h"

namespace spar {
namespace {

constexpr absl::Duration kRedrawInterval = absl::Milliseconds(100);
constexpr absl::Duration kLogInterval = absl::Seconds(5);

}  // namespace

absl::StatusOr<RecordFile> RecordFile::Open(std::string path) {
  RecordFile file;
  file.path_ = std::move(path);
  if (file.path_.empty()) return file;
  file.stream_.open(file.path_, std::ios::app);
  if (const absl::Status status = file.Check(); !status.ok())
    return absl::InvalidArgumentError(status.message());
  return file;
}

absl::Status RecordFile::Write(std::string_view record) {
  if (path_.empty()) return absl::OkStatus();
  if (!std::exchange(written_, true)) stream_ = std::ofstream(path_);
  stream_ << record;
  return Check();
}

absl::Status RecordFile::Check() {
  if (stream_.flush()) return absl::OkStatus();
  return absl::DataLossError(
      absl::StrCat("cannot write records to ", path_, ": ",
                   std::generic_category().message(errno)));
}

MatchLog::MatchLog(const Game& game, Standing& standing, RecordFile& records)
    : game_(game),
      standing_(standing),
      records_(records),
      on_terminal_(isatty(STDERR_FILENO) != 0),
      next_showing_(on_terminal_ ? absl::InfinitePast()
                                 : absl::Now() + kLogInterval) {
  ShowProgress();
}

absl::Status MatchLog::Add(const PairReport& pair) {
  waiting_.emplace(pair.number, pair);
  while (waiting_.contains(Total(standing_.tally.pairs)) &&
         !standing_.decided()) {
    SPAR_RETURN_IF_ERROR(CountFirstWaiting());
  }
  ShowProgress();
  return absl::OkStatus();
}

absl::Status MatchLog::Finish() {
  EraseProgress();
  while (!waiting_.empty() && !standing_.decided()) {
    SPAR_RETURN_IF_ERROR(CountFirstWaiting());
  }
  return absl::OkStatus();
}

absl::Status MatchLog::CountFirstWaiting() {
  const PairReport pair =
      std::move(waiting_.extract(waiting_.begin()).mapped());
  standing_.tally.Add(pair);
  for (int leg = 0; leg < 2; ++leg) {
    const Transcript& transcript = pair.games[leg].transcript;
    SPAR_RETURN_IF_ERROR(records_.Write(game_.FormatRecord(transcript)));
    if (!transcript.forfeited) continue;
    EraseProgress();
    LogLine(absl::StrCat("game ", (2 * pair.number) + leg + 1, ", move ",
                         transcript.moves.size() + 1, ": '",
                         transcript.conceded_by == Turn::kFirst
                             ? transcript.first_player
                             : transcript.second_player,
                         "' forfeits: ", pair.games[leg].forfeit_cause));
  }
  return absl::OkStatus();
}

void MatchLog::ShowProgress() {
  const absl::Time now = absl::Now();
  if (now < next_showing_) return;
  next_showing_ = now + (on_terminal_ ? kRedrawInterval : kLogInterval);
  Standing so_far = standing_;
  for (const auto& [number, pair] : waiting_) so_far.tally.Add(pair);
  EraseProgress();
  std::cerr << FormatProgress(so_far) + (on_terminal_ ? "" : "\n");
  line_is_live_ = on_terminal_;
}

void MatchLog::EraseProgress() {
  if (std::exchange(line_is_live_, false)) std::cerr << "\r\x1b[K";
}

}  // namespace spar
