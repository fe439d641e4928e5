#include "evaluator/match/record_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <iterator>
#include <random>
#include <system_error>

#include "absl/crc/crc32c.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/plain_text.h"
#include "base/status.h"

namespace spar::evaluator {

// What a match writes in the remark of each game's record, so as to resume from
// its records whatever their format. docs/formats.md lists the fields.
struct GameNote {
  std::string match;  // Letters, digits and hyphens that tell it from others.
  uint64_t seed = 0;
  Pairing pairing = {};
  // Of its transcript, only whether it was forfeited is kept.
  GameReport report = {};
};

namespace {

// One line, which no record format needs to escape.
std::string FormatGameNote(const GameNote& note) {
  const GameReport& report = note.report;
  std::string text = absl::StrFormat(
      "match=%s seed=%d player=%d opponent=%d game=%d half-points=%d "
      "points=%g rounds=%d moves=%016x",
      note.match, note.seed, note.pairing.pair.player + 1,
      note.pairing.pair.opponent + 1, GameNumber(note.pairing),
      report.half_points, report.points, report.rounds, report.fingerprint);
  // With all its digits, so that a resumed match adds up to the very same.
  if (report.luck != 0)
    absl::StrAppendFormat(&text, " luck=%.17g", report.luck);
  if (report.transcript.forfeited)
    absl::StrAppend(
        &text, " forfeit=", engine::ForfeitReasonName(report.forfeit_reason));
  return text;
}

std::optional<GameNote> ParseGameNote(std::string_view text) {
  std::map<std::string_view, std::string_view> fields =
      absl::StrSplit(text, absl::ByAnyChar(" ="));
  GameNote note = {.match = std::string(fields["match"])};
  PairId& pair = note.pairing.pair;
  GameReport& report = note.report;
  int64_t game = 0;
  const auto read = [&](std::string_view name, auto least, auto& number) {
    return absl::SimpleAtoi(fields[name], &number) && number >= least;
  };
  const bool good =
      absl::SimpleAtoi(fields["seed"], &note.seed) &&
      read("player", 1, pair.player) && read("opponent", 1, pair.opponent) &&
      read("game", 1, game) && read("rounds", 0, report.rounds) &&
      read("half-points", 0, report.half_points) && report.half_points <= 2 &&
      absl::SimpleAtod(fields["points"], &report.points) &&
      absl::SimpleHexAtoi(fields["moves"], &report.fingerprint) &&
      (!fields.contains("luck") ||
       absl::SimpleAtod(fields["luck"], &report.luck));
  if (!good) return std::nullopt;
  pair = {pair.player - 1, pair.opponent - 1, (game - 1) / 2};
  note.pairing.side = static_cast<int>((game - 1) % 2);

  report.transcript.forfeited = fields.contains("forfeit");
  if (!report.transcript.forfeited) return note;
  const auto* name =
      std::ranges::find(engine::kForfeitReasonNames, fields["forfeit"]);
  if (name == engine::kForfeitReasonNames.end()) return std::nullopt;
  report.forfeit_reason = static_cast<engine::ForfeitReason>(
      name - engine::kForfeitReasonNames.begin());
  return note;
}

// A sealed record is a game in its usual format, whose remark holds a note, the
// record's length and its checksum. A file of them can thus be read back, and a
// torn end told from a whole game, with no regard to the format. Blank lines
// and the white space at the ends of lines count for nothing.

constexpr std::string_view kSealMark = "spar-record=1 ";
constexpr std::string_view kLinesField = " lines=";
constexpr std::string_view kCheckField = " check=";
constexpr size_t kCheckDigits = 8;

// Removes the next line that is not blank, and returns it trimmed. The line's
// end stays. It is empty at the end of the text.
std::string_view TakeLine(std::string_view& text) {
  text = absl::StripLeadingAsciiWhitespace(text);
  const std::string_view line = absl::StripTrailingAsciiWhitespace(
      text.substr(0, text.find_first_of("\r\n")));
  text.remove_prefix(line.size());
  return line;
}

int CountLines(std::string_view text) {
  int lines = 0;
  while (!TakeLine(text).empty()) ++lines;
  return lines;
}

struct Seal {
  std::string_view note;
  int lines = 0;
  std::string_view check;  // Its digits, where they stand in the record.
};

std::optional<Seal> FindSeal(std::string_view line) {
  const size_t mark = line.find(kSealMark);
  const size_t lines = line.find(kLinesField, mark);
  const size_t check = line.find(kCheckField, lines);
  if (check == std::string_view::npos) return std::nullopt;
  const auto between = [line](size_t begin, size_t end) {
    return line.substr(begin, end - begin);
  };
  Seal seal = {.note = between(mark + kSealMark.size(), lines),
               .check = line.substr(check + kCheckField.size(), kCheckDigits)};
  if (!absl::SimpleAtoi(between(lines + kLinesField.size(), check),
                        &seal.lines))
    return std::nullopt;
  return seal;
}

// Of all the record but the seal's own digits.
std::string ChecksumOf(std::string_view record, const Seal& seal) {
  const size_t at = seal.check.data() - record.data();
  absl::crc32c_t sum{0};
  for (std::string_view part :
       {record.substr(0, at), record.substr(at + seal.check.size())}) {
    while (!part.empty()) sum = absl::ExtendCrc32c(sum, TakeLine(part));
  }
  return absl::StrFormat("%08x", static_cast<uint32_t>(sum));
}

// The transcript's own remark follows the seal.
std::string FormatSealedRecord(const Game& game, Transcript transcript,
                               std::string_view note) {
  const std::string remark = std::move(transcript.remark);
  const auto format = [&](int lines) {
    transcript.remark = absl::StrCat(
        kSealMark, note, kLinesField, lines, kCheckField,
        std::string(kCheckDigits, '0'), remark.empty() ? "" : "; ", remark);
    return game.FormatRecord(transcript);
  };
  std::string record = format(CountLines(format(0)));
  if (const std::optional<Seal> seal = FindSeal(record)) {
    record.replace(seal->check.data() - record.data(), kCheckDigits,
                   ChecksumOf(record, *seal));
  }
  return record;
}

// Whether text with no seal is a record of ours that broke off before it.
bool IsTornHead(const Game& game, std::string_view text) {
  const auto sample = [&game](const std::string& word, Turn loser) {
    return FormatSealedRecord(game,
                              {.first_player = word,
                               .second_player = word,
                               .moves = {},
                               .conceded_by = loser,
                               .round = word},
                              word);
  };
  const std::string one = sample("1", Turn::kFirst);
  const std::string other = sample("2", Turn::kSecond);
  constexpr ptrdiff_t kBytesBeforeAnySetUp = 20;
  const std::string fixed = one.substr(
      0, std::min(std::ranges::mismatch(one, other).in1 - one.begin(),
                  kBytesBeforeAnySetUp));
  text = absl::StripAsciiWhitespace(text);
  // A whole game of SGF can fit on a line, and ends in a bracket.
  return (fixed.starts_with(text) || text.starts_with(fixed)) &&
         CountLines(text) <= CountLines(one.substr(0, one.find(kSealMark))) &&
         !text.ends_with(')');
}

// A record, or as much of one as there is.
struct Stretch {
  std::string_view text;
  std::optional<Seal> seal = std::nullopt;
};

Stretch TakeRecord(std::string_view& text) {
  constexpr int kMostLinesBeforeSeal = 100;
  Stretch record = {text};
  for (int lines = 0;
       lines < (record.seal ? record.seal->lines : kMostLinesBeforeSeal) &&
       !text.empty();
       ++lines) {
    const std::optional<Seal> seal = FindSeal(TakeLine(text));
    if (!record.seal) record.seal = seal;
  }
  record.text.remove_suffix(text.size());
  return record;
}

// Hands the note of each whole record to `use`, and returns where the last one
// ends. All that can follow there is white space, or the torn start of another:
// any other text is an error that names its line.
absl::StatusOr<size_t> ReadSealedRecords(
    const Game& game, std::string_view text,
    absl::FunctionRef<absl::Status(std::string_view note)> use) {
  // A power cut can leave zeros at the end.
  text = text.substr(0, text.find_last_not_of('\0') + 1);
  std::string_view rest = absl::StripPrefix(text, kByteOrderMark);
  for (size_t end = 0;; end = text.size() - rest.size()) {
    rest = absl::StripLeadingAsciiWhitespace(rest);
    const std::string_view before = text.substr(0, text.size() - rest.size());
    const auto [record, seal] = TakeRecord(rest);
    if (seal && seal->check == ChecksumOf(record, *seal)) {
      SPAR_RETURN_IF_ERROR(use(seal->note));
      continue;
    }
    // A torn record lacks lines, or the end of its last line.
    const bool ends_text = absl::StripLeadingAsciiWhitespace(rest).empty();
    if (ends_text &&
        (seal ? CountLines(record) < seal->lines ||
                    rest.find_first_of("\r\n") == std::string_view::npos
              : IsTornHead(game, record)))
      return end;
    return BadInput("line ", 1 + std::ranges::count(PlainText(before), '\n'),
                    " begins ",
                    seal ? "a game that has been changed since it was written"
                         : "something that is not a game of this match");
  }
}

std::string DigestOf(std::string_view value) {
  return absl::StrFormat(
      "%06x", static_cast<uint32_t>(absl::ComputeCrc32c(value)) >> 8);
}

void AppendDigest(std::string* text, const MatchTrait& trait) {
  *text += DigestOf(trait.value);
}

Path FileOfShare(Path whole, Share share) {
  if (share.count == 1) return whole;
  return whole.replace_extension(absl::StrCat(
      share.index + 1, "of", share.count, whole.extension().string()));
}

// Whether it is the whole match's file, or that of any share.
bool IsFileOfMatch(const Path& name, const Path& whole) {
  const std::string rest(
      absl::StripPrefix(name.native(), whole.stem().native()));
  const std::vector<std::string> numbers =
      absl::StrSplit(rest, absl::ByAnyChar(".of"), absl::SkipEmpty());
  Share share = {.index = 1};
  return name == whole ||
         (numbers.size() >= 2 && absl::SimpleAtoi(numbers[0], &share.index) &&
          absl::SimpleAtoi(numbers[1], &share.count) && share.index > 0 &&
          name == FileOfShare(whole, {share.index - 1, share.count}));
}

// The white space with which a record of this game ends.
std::string GapAfterRecord(const Game& game) {
  const std::string record = game.FormatRecord({});
  return record.substr(absl::StripTrailingAsciiWhitespace(record).size());
}

}  // namespace

uint64_t NewMatchSeed() { return std::random_device()(); }

RecordFile::RecordFile(const Path& whole, Share share, const Game& game,
                       std::vector<MatchTrait> traits,
                       std::optional<uint64_t> seed)
    : whole_(whole),
      path_(FileOfShare(whole, share)),
      game_(game),
      traits_(std::move(traits)),
      match_(absl::StrJoin(traits_, "-", AppendDigest)),
      seed_(seed) {}

RecordFile::~RecordFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::StatusOr<std::unique_ptr<RecordFile>> RecordFile::Open(
    const Path& whole, const Game& game, std::vector<MatchTrait> traits,
    std::optional<uint64_t> seed, Restorer restore, Share share) {
  std::unique_ptr<RecordFile> file(
      new RecordFile(whole, share, game, std::move(traits), seed));
  const Path& path = file->path_;
  // A pipe or a terminal is only written to.
  std::error_code absent;
  const bool stream = std::filesystem::is_other(whole, absent);
  if (stream && share.count > 1)
    return BadInput("--share needs --records to be a plain file");
  if (!stream) SPAR_RETURN_IF_ERROR(file->ReadOtherShares(restore));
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
  // Shares that begin together must agree on it.
  if (!file->seed_) file->seed_ = share.count > 1 ? 0 : NewMatchSeed();
  return file;
}

absl::Status RecordFile::Resume(size_t size, Restorer restore) {
  void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor_, 0);
  if (bytes == MAP_FAILED)
    return absl::ErrnoToStatus(errno, "cannot read " + path_.string());
  const absl::StatusOr<size_t> end = ReadSealedRecords(
      game_, {static_cast<const char*>(bytes), size},
      [&](std::string_view text) -> absl::Status {
        SPAR_ASSIGN_OR_RETURN(const GameNote note,
                              Take(text, first_games_, restore));
        AddToScore(note);
        return absl::OkStatus();
      });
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

absl::Status RecordFile::ReadOtherShares(Restorer restore) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(
           std::filesystem::absolute(whole_, ignored).parent_path(), ignored)) {
    const Path name = entry.path().filename();
    if (name == path_.filename() || !IsFileOfMatch(name, whole_.filename()))
      continue;
    OtherShare& other = others_[name];
    std::ifstream file(entry.path(), std::ios::binary);
    if (!file)
      return absl::ErrnoToStatus(errno, "cannot read " + name.string());
    file.seekg(static_cast<std::streamoff>(other.bytes_read));
    const std::string news(std::istreambuf_iterator<char>(file), {});
    const absl::StatusOr<size_t> end =
        ReadSealedRecords(game_, news, [&](std::string_view text) {
          return Take(text, other.first_games, restore).status();
        });
    if (!end.ok()) {
      return BadInput("cannot pool the games of ", name.string(), ": ",
                      end.status().message(), "; give --records another file");
    }
    other.bytes_read += *end;
  }
  return absl::OkStatus();
}

absl::StatusOr<GameNote> RecordFile::Take(std::string_view text,
                                          FirstGames& first_games,
                                          Restorer restore) {
  std::optional<GameNote> note = ParseGameNote(text);
  if (!note) return BadInput("a game has a note that this release cannot read");
  SPAR_RETURN_IF_ERROR(CheckIsOurs(*note));
  seed_ = note->seed;
  ++games_found_;
  const PairId& id = note->pairing.pair;
  if (note->pairing.side == 0) {
    first_games.emplace(id, note->report);
  } else if (auto first = first_games.extract(id)) {
    restore(
        {id.number, {first.mapped(), note->report}, id.player, id.opponent});
  }
  return *std::move(note);
}

absl::Status RecordFile::CheckIsOurs(const GameNote& note) const {
  const std::vector<std::string_view> theirs = absl::StrSplit(note.match, '-');
  // The records of an older release lack the last traits.
  for (size_t i = 0; i < std::min(traits_.size(), theirs.size()); ++i) {
    const auto& [difference, value, first_value] = traits_[i];
    if (theirs[i] != DigestOf(value) &&
        theirs[i] != DigestOf(first_value.value_or(value)))
      return BadInput("it holds a match with ", difference);
  }
  if (seed_.value_or(note.seed) != note.seed)
    return BadInput("it holds a match with seed ", note.seed, ", not ", *seed_);
  return absl::OkStatus();
}

RunningScore RecordFile::AddToScore(const GameNote& note) {
  const auto& [pair, side] = note.pairing;
  RunningScore& running = scores_[{pair.player, pair.opponent}];
  const RunningScore before = {running.games, running.points, side == 1};
  const double points = note.report.points;
  ++running.games;
  running.points[points > 0 ? 0 : 1] += std::llround(std::abs(points));
  return before;
}

PairReport RecordFile::Mended(PairReport pair) const {
  if (const auto first = first_games_.find(pair.id());
      first != first_games_.end())
    pair.games[0] = first->second;
  return pair;
}

absl::Status RecordFile::Append(const PairReport& pair) {
  std::string text;
  for (int side = first_games_.contains(pair.id()) ? 1 : 0; side < 2; ++side) {
    const GameNote note = {match_, seed(), {pair.id(), side}, pair.games[side]};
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
