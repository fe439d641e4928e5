#include "cli/flags/record_argument.h"

#include <iostream>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "cli/subcommand.h"

namespace spar::cli {
namespace {

absl::Status ReadStandardInput(const std::string& name,
                               const RecordOptions& options, RecordSink sink) {
  std::string contents;
  std::string chunk(size_t{1} << 16, '\0');
  while (std::cin) {
    std::cin.read(chunk.data(), std::ssize(chunk));
    contents.append(chunk, 0, std::cin.gcount());
    if (std::ssize(contents) > kMaxRecordFileBytes)
      return BadInput(name, " is larger than the limit of ",
                      kMaxRecordFileBytes, " bytes");
  }
  return ParseRecords(name, contents, options, sink);
}

// As in Transcript.
absl::StatusOr<std::string> TextOfStart(const Record& record,
                                        const Game& game) {
  const State& start = *record.start;
  const std::unique_ptr<State> usual = game.Start();
  if (start.turn() == usual->turn() && start.Diagram() == usual->Diagram())
    return std::string();
  SPAR_RETURN_IF_ERROR(game.record_format().CheckSetUp(game, start));
  return record.FormatStart();
}

// The match's rules may be stricter than the record's.
absl::StatusOr<evaluator::Opening> OpeningOf(const Record& record,
                                             const Game& game) {
  if (record.game->family() != game.family())
    return BadInput("it is ", record.game->name(), ", not ", game.name());
  evaluator::Opening opening;
  SPAR_ASSIGN_OR_RETURN(opening.start, TextOfStart(record, game));
  SPAR_ASSIGN_OR_RETURN(const auto state, game.ParsePosition(opening.start));
  const std::unique_ptr<State> recorded = record.start->Clone();
  const auto goes_on = [&] {
    return state->turn() != Turn::kOver && !state->stopped();
  };
  for (const Move move : record.moves) {
    if (!goes_on()) break;
    if (state->turn() != recorded->turn() || !state->IsLegal(move)) {
      return BadInput("its move ", opening.moves.size() + 1, ", ",
                      recorded->FormatMove(move), ", breaks the rules of ",
                      game.name());
    }
    state->Play(opening.moves.emplace_back(move));
    recorded->Play(move);
  }
  if (!goes_on()) return BadInput("it is played to the end, so is no opening");
  return opening;
}

}  // namespace

absl::Status ForEachRecord(const std::string& argument,
                           const RecordOptions& options,
                           absl::FunctionRef<absl::Status(const Record&)> use) {
  const std::string file = argument == "-" ? "standard input" : argument;
  const auto read = [&](RecordSink sink) {
    return argument == "-" ? ReadStandardInput(file, options, sink)
                           : ReadRecords(file, options, sink);
  };
  int games = 0;
  int bad = 0;
  SPAR_RETURN_IF_ERROR(read([&](const absl::StatusOr<Record>& record) {
    ++games;
    absl::Status status = record.ok() ? use(*record) : record.status();
    if (!absl::IsInvalidArgument(status)) return status;
    if (record.ok()) {
      status =
          RecordError(file, record->line, record->number, 0, status.message());
    }
    ++bad;
    LogLine(absl::StrCat("error: ", status.message()));
    return absl::OkStatus();
  }));
  if (bad == 0) return absl::OkStatus();
  return BadInput(file, ": refused ", bad, " of ", games,
                  games == 1 ? " game" : " games");
}

std::string DescribeRecord(const Record& record) {
  const auto named = [](const std::string& player) {
    return player.empty() ? "?" : player;
  };
  std::string text = absl::StrCat("game ", record.number, ", line ",
                                  record.line, ": ", record.game->name());
  if (!record.first_player.empty() || !record.second_player.empty()) {
    absl::StrAppend(&text, ", ", named(record.first_player), " - ",
                    named(record.second_player));
  }
  if (!record.result.empty()) absl::StrAppend(&text, ", ", record.result);
  return text;
}

absl::StatusOr<std::vector<evaluator::Opening>> ReadOpenings(
    const std::string& file, const std::shared_ptr<const Game>& game) {
  if (game->Start()->turn() == Turn::kChance)
    return BadInput(game->name(), " takes no --openings, as its dice open it");
  std::vector<evaluator::Opening> openings;
  SPAR_RETURN_IF_ERROR(ForEachRecord(
      file, {.likely = game}, [&](const Record& record) -> absl::Status {
        SPAR_ASSIGN_OR_RETURN(openings.emplace_back(),
                              OpeningOf(record, *game));
        return absl::OkStatus();
      }));
  return openings;
}

}  // namespace spar::cli
