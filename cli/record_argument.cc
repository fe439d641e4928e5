#include "cli/record_argument.h"

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "cli/subcommand.h"

namespace spar {

absl::Status ForEachRecord(const std::string& file,
                           const RecordOptions& options,
                           absl::FunctionRef<absl::Status(const Record&)> use) {
  int games = 0;
  int bad = 0;
  SPAR_RETURN_IF_ERROR(
      ReadRecords(file, options, [&](const absl::StatusOr<Record>& record) {
        ++games;
        absl::Status status = record.ok() ? use(*record) : record.status();
        if (!absl::IsInvalidArgument(status)) return status;
        if (record.ok()) {
          status = RecordError(file, record->line, record->number, 0,
                               status.message());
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
                                  record.line, ": ", record.game->name(), ", ");
  if (!record.first_player.empty() || !record.second_player.empty()) {
    absl::StrAppend(&text, named(record.first_player), " - ",
                    named(record.second_player), ", ");
  }
  return text + record.result;
}

}  // namespace spar
