#include "cli/flags/record_argument.h"

#include <iostream>

#include "absl/strings/str_cat.h"
#include "base/bad_input.h"
#include "base/status_macros.h"
#include "cli/subcommand.h"

namespace spar {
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
  return absl::InvalidArgumentError(absl::StrCat(
      file, ": refused ", bad, " of ", games, games == 1 ? " game" : " games"));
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

}  // namespace spar
