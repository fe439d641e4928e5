#include "evaluator/match/sealed_record.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/crc/crc32c.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/plain_text.h"
#include "base/status.h"
#include "games/formats/text.h"

namespace spar::evaluator {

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
  note.pairing.leg = static_cast<int>((game - 1) % 2);

  report.transcript.forfeited = fields.contains("forfeit");
  if (!report.transcript.forfeited) return note;
  const auto* name =
      std::ranges::find(engine::kForfeitReasonNames, fields["forfeit"]);
  if (name == engine::kForfeitReasonNames.end()) return std::nullopt;
  report.forfeit_reason = static_cast<engine::ForfeitReason>(
      name - engine::kForfeitReasonNames.begin());
  return note;
}

namespace {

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

}  // namespace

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

}  // namespace spar::evaluator
