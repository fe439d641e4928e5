#include "games/record.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/status_macros.h"
#include "games/backgammon/mat_reader.h"
#include "games/backgammon/sgf_reader.h"
#include "games/draughts/draughts.h"
#include "games/draughts/pdn_reader.h"
#include "games/draughts/pdn_writer.h"
#include "games/utf8.h"

namespace spar {
namespace {

absl::Status Refuse(const Path& path, std::string_view cause) {
  return absl::InvalidArgumentError(absl::StrCat(path.string(), ": ", cause));
}

bool IsSgf(std::string_view text) {
  text = absl::StripLeadingAsciiWhitespace(text);
  return absl::ConsumePrefix(&text, "(") &&
         absl::StripLeadingAsciiWhitespace(text).starts_with(';');
}

// PDN comes last, as it has no mark by which to know it.
absl::Status ReadByFormat(const Path& path, std::string_view text,
                          const RecordOptions& options, RecordSink sink) {
  const std::string extension =
      absl::AsciiStrToLower(path.extension().string());
  if (IsSgf(text) || extension == ".sgf")
    return backgammon::ReadSgf(path.string(), text, options, sink);
  if (backgammon::IsMat(text) || extension == ".mat")
    return backgammon::ReadMat(path.string(), text, options, sink);
  return draughts::ReadPdn(path.string(), text, options, sink);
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

absl::Status ReadRecords(const Path& path, const RecordOptions& options,
                         RecordSink sink) {
  const absl::StatusOr<std::string> text = ReadFile(path, kMaxRecordFileBytes);
  if (!text.ok()) return absl::InvalidArgumentError(text.status().message());
  if (text->find('\0') != std::string::npos)
    return Refuse(path, "this is not text in UTF-8 or Latin-1");
  bool empty = true;
  SPAR_RETURN_IF_ERROR(
      ReadByFormat(path, absl::StripPrefix(*text, kByteOrderMark), options,
                   [&](absl::StatusOr<Record> record) {
                     empty = false;
                     return sink(std::move(record));
                   }));
  return empty ? Refuse(path, "it holds no games") : absl::OkStatus();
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
  return absl::InvalidArgumentError(
      absl::StrCat("only draughts can be written with annotations, not ",
                   record.game->name()));
}

}  // namespace spar
