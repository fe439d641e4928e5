#include "evaluator/match/record_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <random>
#include <system_error>

#include "absl/crc/crc32c.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "evaluator/match/sealed_record.h"

namespace spar::evaluator {
namespace {

void AppendDigest(std::string* text, const MatchTrait& trait) {
  const auto sum = static_cast<uint32_t>(absl::ComputeCrc32c(trait.value));
  absl::StrAppendFormat(text, "%06x", sum >> 8);
}

// The white space with which a record of this game ends.
std::string GapAfterRecord(const Game& game) {
  const std::string record = game.FormatRecord({});
  return record.substr(absl::StripTrailingAsciiWhitespace(record).size());
}

}  // namespace

uint64_t NewMatchSeed() { return std::random_device()(); }

RecordFile::RecordFile(Path path, const Game& game,
                       std::vector<MatchTrait> traits,
                       std::optional<uint64_t> seed)
    : path_(std::move(path)),
      game_(game),
      traits_(std::move(traits)),
      match_(absl::StrJoin(traits_, "-", AppendDigest)),
      seed_(seed) {}

RecordFile::~RecordFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::StatusOr<std::unique_ptr<RecordFile>> RecordFile::Open(
    const Path& path, const Game& game, std::vector<MatchTrait> traits,
    std::optional<uint64_t> seed, Restorer restore) {
  std::unique_ptr<RecordFile> file(
      new RecordFile(path, game, std::move(traits), seed));
  // A pipe or a terminal is only written to.
  std::error_code absent;
  const bool stream = std::filesystem::is_other(path, absent);
  const int descriptor = file->descriptor_ =
      open(path.c_str(),
           (stream ? O_WRONLY : O_RDWR) | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor < 0) return BadInput(file->WriteError().message());
  if (!stream) {
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
      return BadInput("another match is writing to ", path.string());
    const off_t size = lseek(descriptor, 0, SEEK_END);
    if (size > 0) SPAR_RETURN_IF_ERROR(file->Resume(size, restore));
  }
  if (!file->seed_) file->seed_ = NewMatchSeed();
  return file;
}

absl::Status RecordFile::Resume(size_t size, Restorer restore) {
  void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor_, 0);
  if (bytes == MAP_FAILED)
    return absl::ErrnoToStatus(errno, "cannot read " + path_.string());
  const absl::StatusOr<size_t> end = ReadSealedRecords(
      game_, {static_cast<const char*>(bytes), size},
      [&](std::string_view note) { return Take(note, restore); });
  munmap(bytes, size);
  if (!end.ok()) {
    return BadInput("cannot resume from ", path_.string(), ": ",
                    end.status().message(),
                    "; it is left as it is, so give --records another file");
  }
  if (ftruncate(descriptor_, static_cast<off_t>(*end)) != 0)
    return WriteError();
  return *end > 0 ? Write(GapAfterRecord(game_)) : absl::OkStatus();
}

absl::Status RecordFile::Take(std::string_view text, Restorer restore) {
  std::optional<GameNote> note = ParseGameNote(text);
  if (!note) return BadInput("a game has a note that this release cannot read");
  SPAR_RETURN_IF_ERROR(CheckIsOurs(*note));
  seed_ = note->seed;
  ++games_found_;
  AddToScore(*note);
  const PairId& id = note->pairing.pair;
  if (note->pairing.leg == 0) {
    first_legs_.emplace(id, std::move(note->report));
  } else if (auto first = first_legs_.extract(id)) {
    restore(
        {id.number, {first.mapped(), note->report}, id.player, id.opponent});
  }
  return absl::OkStatus();
}

absl::Status RecordFile::CheckIsOurs(const GameNote& note) const {
  const std::vector<std::string_view> theirs = absl::StrSplit(note.match, '-');
  const std::vector<std::string_view> ours = absl::StrSplit(match_, '-');
  // The records of an older release lack the last traits.
  for (size_t i = 0; i < std::min(traits_.size(), theirs.size()); ++i) {
    if (theirs[i] != ours[i])
      return BadInput("it holds a match with ", traits_[i].difference);
  }
  if (seed_.value_or(note.seed) != note.seed)
    return BadInput("it holds a match with seed ", note.seed, ", not ", *seed_);
  return absl::OkStatus();
}

RunningScore RecordFile::AddToScore(const GameNote& note) {
  const auto& [pair, leg] = note.pairing;
  RunningScore& running = scores_[{pair.player, pair.opponent}];
  const RunningScore before = {running.games, running.points, leg == 1};
  const double points = note.report.points;
  ++running.games;
  running.points[points > 0 ? 0 : 1] += std::llround(std::abs(points));
  return before;
}

PairReport RecordFile::Mended(PairReport pair) const {
  if (const auto first = first_legs_.find(pair.id());
      first != first_legs_.end())
    pair.games[0] = first->second;
  return pair;
}

absl::Status RecordFile::Append(const PairReport& pair) {
  std::string text;
  for (int leg = first_legs_.contains(pair.id()) ? 1 : 0; leg < 2; ++leg) {
    const GameNote note = {match_, seed(), {pair.id(), leg}, pair.games[leg]};
    Transcript transcript = note.report.transcript;
    transcript.round = absl::StrCat(GameNumber(note.pairing));
    transcript.remark = note.report.forfeit_cause;
    transcript.running_score = AddToScore(note);
    text +=
        FormatSealedRecord(game_, std::move(transcript), FormatGameNote(note));
  }
  return Write(text);
}

absl::Status RecordFile::Write(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t written =
        TEMP_FAILURE_RETRY(write(descriptor_, text.data(), text.size()));
    if (written < 0) return WriteError();
    text.remove_prefix(written);
  }
  return absl::OkStatus();
}

absl::Status RecordFile::WriteError() const {
  const std::string cause = std::generic_category().message(errno);
  return absl::DataLossError(
      absl::StrCat("cannot write records to ", path_.string(), ": ", cause));
}

}  // namespace spar::evaluator
