#include "games/record.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/plain_text.h"
#include "base/status.h"
#include "games/formats/sgf.h"
#include "games/formats/sgf_record.h"
#include "games/formats/text.h"
#include "games/module.h"
#include "games/plugin/own_records.h"

namespace spar {
namespace {

absl::Status Refuse(const Path& path, std::string_view cause) {
  return BadInput(path.string(), ": ", cause);
}

absl::StatusOr<Record> ReadSgfGame(const RecordFile& file,
                                   const SgfGame& game) {
  std::string number = game.Value("GM");
  if (number.empty()) number = "1";  // The format's own default.
  if (number == kGenericSgfNumber && !game.Value("GAME").empty())
    return ReadGenericSgf(file.name, game, file.options);
  std::vector<std::string> known;
  for (const GameModule& module : GameModules()) {
    if (!module.sgf.read) continue;
    if (module.sgf.number == number)
      return module.sgf.read(file.name, game, file.options);
    known.push_back(absl::StrCat(module.sgf.title, known.empty() ? " is" : "",
                                 " GM[", module.sgf.number, "]"));
  }
  return RecordError(file.name, game.line, game.number, 0,
                     absl::StrCat(UnreadableSgf("GM", number).message(), ": ",
                                  absl::StrJoin(known, " and ")));
}

absl::Status ReadSgfGames(const RecordFile& file, RecordSink sink) {
  const std::string text =
      file.decoded ? ToUtf8(file.text, "UTF-8") : DecodeSgf(file.text);
  for (SgfParser parser(file.name, text); !parser.done();) {
    const absl::StatusOr<SgfGame> game = parser.Next();
    SPAR_RETURN_IF_ERROR(game.ok() ? sink(ReadSgfGame(file, *game))
                                   : sink(game.status()));
  }
  return absl::OkStatus();
}

Fit FitOfSgf(const RecordFile& file) {
  if (BeginsSgfGame(absl::StripLeadingAsciiWhitespace(file.text)))
    return Fit::kByMark;
  if (file.extension == ".sgf")
    return HoldsSgf(file.text) ? Fit::kByMark : Fit::kByExtension;
  return HoldsSgf(file.text) ? Fit::kLikely : Fit::kNone;
}

absl::Status ReadByFormat(const RecordFile& file, RecordSink sink) {
  Fit best = FitOfSgf(file);
  auto read = std::function(ReadSgfGames);
  const auto offer = [&](const RecordReader& reader) {
    const Fit fit = reader.fit(file);
    if (fit <= best) return;
    best = fit;
    read = reader.read;
  };
  offer(plugin::OwnRecords::Reader());
  for (const GameModule& module : GameModules())
    std::ranges::for_each(module.readers, offer);
  if (best != Fit::kNone) return read(file, sink);
  if (absl::StripAsciiWhitespace(file.text).empty()) return absl::OkStatus();
  const Game* game = file.options.expected();
  return Refuse(file.name, absl::StrCat("it is in no format that holds ",
                                        game ? game->name() : "a known game"));
}

}  // namespace

std::unique_ptr<State> Record::Final() const {
  std::unique_ptr<State> state = start->Clone();
  for (const Move move : moves) {
    state->PlayOn();
    state->Play(move);
  }
  return state;
}

std::string Record::FormatFinal() const {
  if (std::optional<std::string> position = Final()->FormatPosition())
    return *std::move(position);
  std::string text = FormatStart();
  const std::unique_ptr<State> state = start->Clone();
  for (const Move move : moves) {
    state->PlayOn();
    absl::StrAppend(&text, text.empty() ? "" : " ", state->FormatMove(move));
    state->Play(move);
  }
  return text;
}

std::string Record::FormatStart() const {
  return set_up.empty() ? start->FormatStart() : set_up;
}

std::vector<const Record*> Record::Stretches() const {
  std::vector<const Record*> stretches;
  stretches.reserve(earlier.size() + 1);
  for (const Record& stretch : earlier) stretches.push_back(&stretch);
  stretches.push_back(this);
  return stretches;
}

absl::Status ReadRecords(const Path& path, const RecordOptions& options,
                         RecordSink sink) {
  const absl::StatusOr<std::string> text = ReadFile(path, kMaxRecordFileBytes);
  if (!text.ok()) return BadInput(text.status().message());
  return ParseRecords(path, *text, options, sink);
}

absl::Status ParseRecords(const Path& name, std::string_view contents,
                          const RecordOptions& options, RecordSink sink) {
  const std::optional<std::string> narrowed = FromUtf16(contents);
  if (narrowed) contents = *narrowed;
  // Some programs write the end of a C string, or pad the file.
  contents = contents.substr(0, contents.find_last_not_of('\0') + 1);
  if (absl::StrContains(contents, '\0'))
    return Refuse(name,
                  "this is not text, or is UTF-16 with no byte-order mark");
  const std::string text = PlainText(contents);
  const RecordFile file = {
      name.string(), absl::AsciiStrToLower(name.extension().string()), text,
      options, narrowed || contents.starts_with(kByteOrderMark)};
  bool empty = true;
  SPAR_RETURN_IF_ERROR(ReadByFormat(file, [&](absl::StatusOr<Record> record) {
    empty = false;
    return sink(std::move(record));
  }));
  return empty ? Refuse(name, "it holds no games") : absl::OkStatus();
}

absl::Status RecordError(std::string_view file, int line, int game, int move,
                         std::string_view cause) {
  return BadInput(file, ":", line, ": game ", game,
                  move > 0 ? absl::StrCat(", move ", move) : "", ": ", cause);
}

absl::StatusOr<std::string> RecordFormat::Annotate(
    const Record& record, std::span<const Annotation> annotations) const {
  return AnnotateGenericSgf(record, annotations);
}

absl::StatusOr<RecordSummary> RecordFormat::Summarise(
    const Record& record, std::optional<std::string_view> dead) const {
  if (dead) return BadInput("--dead is for Go, not ", record.game->name());
  RecordSummary summary;
  for (const Record* stretch : record.Stretches())
    summary.moves += std::ssize(stretch->moves) - std::ssize(stretch->implied);
  summary.final = record.FormatFinal();
  summary.text = " to " + summary.final;
  return summary;
}

}  // namespace spar
