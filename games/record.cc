#include "games/record.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/plain_text.h"
#include "base/status.h"
#include "games/backgammon/records/mat_reader.h"
#include "games/backgammon/records/sgf_reader.h"
#include "games/draughts/draughts.h"
#include "games/draughts/records/pdn_reader.h"
#include "games/draughts/records/pdn_writer.h"
#include "games/formats/sgf_parser.h"
#include "games/formats/text.h"
#include "games/go/go.h"
#include "games/go/notation.h"
#include "games/go/records/move_list.h"
#include "games/go/records/server_record.h"
#include "games/go/records/sgf.h"
#include "games/go/records/sgf_reader.h"

namespace spar {
namespace {

absl::Status Refuse(const Path& path, std::string_view cause) {
  return absl::InvalidArgumentError(absl::StrCat(path.string(), ": ", cause));
}

absl::StatusOr<Record> ReadSgfGame(std::string_view file, const SgfGame& game,
                                   const RecordOptions& options) {
  const std::string kind = game.Value("GM");
  if (kind.empty() || kind == "1") return go::ReadSgf(file, game, options);
  if (kind == "6") return backgammon::ReadSgf(file, game, options);
  return RecordError(file, game.line, game.number, 0,
                     absl::StrCat(UnreadableSgf("GM", kind).message(),
                                  ": Go is GM[1] and backgammon GM[6]"));
}

absl::Status ReadSgfGames(std::string_view file, std::string_view contents,
                          const RecordOptions& options, RecordSink sink) {
  const std::string text = DecodeSgf(contents);
  for (SgfParser parser(file, text); !parser.done();) {
    const absl::StatusOr<SgfGame> game = parser.Next();
    SPAR_RETURN_IF_ERROR(game.ok() ? sink(ReadSgfGame(file, *game, options))
                                   : sink(game.status()));
  }
  return absl::OkStatus();
}

// PDN comes last, as it has no mark by which to know it.
absl::Status ReadByFormat(const Path& path, std::string_view text,
                          const RecordOptions& options, RecordSink sink) {
  const std::string file = path.string();
  const std::string extension =
      absl::AsciiStrToLower(path.extension().string());
  if (!options.notation.empty())
    return sink(go::ReadMoveList(file, text, options));
  if (BeginsSgfGame(absl::StripLeadingAsciiWhitespace(text)) ||
      (extension == ".sgf" && HoldsSgf(text)))
    return ReadSgfGames(file, text, options, sink);
  if (const auto format = go::ServerFormatOf(text, extension))
    return sink(go::ReadServerRecord(*format, file, text, options));
  if (extension == ".sgf") return ReadSgfGames(file, text, options, sink);
  if (backgammon::IsMat(text) || extension == ".mat")
    return backgammon::ReadMat(file, text, options, sink);
  if (extension == ".pdn") return draughts::ReadPdn(file, text, options, sink);
  if (HoldsSgf(text)) return ReadSgfGames(file, text, options, sink);
  if (options.game ? go::RulesOf(*options.game) != nullptr
                   : go::IsMoveList(text))
    return sink(go::ReadMoveList(file, text, options));
  return draughts::ReadPdn(file, text, options, sink);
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
  for (const Move move : moves)
    absl::StrAppend(&text, text.empty() ? "" : " ", start->FormatMove(move));
  return text;
}

std::string Record::FormatStart() const {
  if (go::RulesOf(*game) != nullptr)
    return go::FormatSetUp(static_cast<const go::Position&>(*start));
  return start->FormatPosition().value_or("");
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
  if (!text.ok()) return absl::InvalidArgumentError(text.status().message());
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
  bool empty = true;
  SPAR_RETURN_IF_ERROR(ReadByFormat(name, PlainText(contents), options,
                                    [&](absl::StatusOr<Record> record) {
                                      empty = false;
                                      return sink(std::move(record));
                                    }));
  return empty ? Refuse(name, "it holds no games") : absl::OkStatus();
}

absl::Status RecordError(std::string_view file, int line, int game, int move,
                         std::string_view cause) {
  return absl::InvalidArgumentError(
      absl::StrCat(file, ":", line, ": game ", game,
                   move > 0 ? absl::StrCat(", move ", move) : "", ": ", cause));
}

absl::StatusOr<std::string> FormatAnnotated(
    const Record& record, std::span<const Annotation> annotations) {
  if (draughts::RulesOf(*record.game) != nullptr)
    return draughts::FormatAnnotatedPdn(record, annotations);
  if (go::RulesOf(*record.game) != nullptr)
    return go::FormatAnnotatedSgf(record, annotations);
  return absl::InvalidArgumentError(
      absl::StrCat("only Go and draughts can be written with annotations, not ",
                   record.game->name()));
}

}  // namespace spar
