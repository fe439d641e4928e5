#include <cstdlib>
#include <iostream>
#include <memory>
#include <string>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "cli/record_argument.h"
#include "cli/subcommand.h"
#include "games/registry.h"
#include "nlohmann/json.hpp"

namespace spar::replay_command {
namespace {

struct Flags {
  std::string file;
  std::string game;
  bool json = false;
};

size_t MoveCount(const Record& record) {
  return record.tally ? record.tally->plays : record.moves.size();
}

std::string FinalPosition(const Record& record) {
  if (record.tally) return record.tally->final;
  return record.Final()->FormatPosition().value_or("");
}

std::string FormatJson(const Record& record) {
  using Json = nlohmann::ordered_json;
  Json json = {
      {"game", record.game->name()},
      {"moves", MoveCount(record)},
      {"final", FinalPosition(record)},
      {"result", record.result},
      {"players", Json::array({record.first_player, record.second_player})},
      {"number", record.number},
      {"line", record.line},
  };
  if (record.tally) {
    json["points"] = record.tally->points;
    json["match_score"] = record.tally->score;
    json["ending"] = record.tally->ending;
    json["doubles"] = record.tally->doubles;
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string FormatText(const Record& record) {
  std::string text =
      absl::StrCat(DescribeRecord(record), "; ", MoveCount(record),
                   MoveCount(record) == 1 ? " move" : " moves", " to ",
                   FinalPosition(record));
  if (record.tally) {
    absl::StrAppend(&text, "; score ", record.tally->score[0], "-",
                    record.tally->score[1]);
  }
  return text;
}

absl::Status Run(const Flags& flags, const std::stop_token& stop) {
  // There is nothing to save, and a read of a pipe cannot be woken.
  const std::stop_callback quit(stop, [] { std::_Exit(EXIT_FAILURE); });
  RecordOptions options;
  if (!flags.game.empty()) {
    SPAR_ASSIGN_OR_RETURN(options.game, MakeGame(flags.game));
  }
  return ForEachRecord(flags.file, options, [&](const Record& record) {
    std::cout << (flags.json ? FormatJson(record) : FormatText(record)) << '\n'
              << std::flush;
    return absl::OkStatus();
  });
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  command
      .add_option("FILE", flags->file,
                  "Games in PDN, .mat or GNU Backgammon's SGF")
      ->required();
  command.add_option("--game", flags->game,
                     "The rules, such as english, whatever the file says");
  command.add_flag("--json", flags->json, "One object for each game");
  return [flags](const std::stop_token& stop) { return Run(*flags, stop); };
}

const Subcommand kReplay("replay", "Check each game of a record file", Define);

}  // namespace
}  // namespace spar::replay_command
