#include <cstdlib>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "cli/flags/game_argument.h"
#include "cli/flags/record_argument.h"
#include "cli/subcommand.h"
#include "games/registry.h"
#include "nlohmann/json.hpp"

namespace spar::cli::replay_command {
namespace {

using Json = nlohmann::ordered_json;

struct Flags {
  std::string file;
  std::string game;
  std::string notation;
  std::optional<std::string> dead;
  bool board = false;
  bool json = false;
};

absl::Status Show(const Flags& flags, const Record& record) {
  SPAR_ASSIGN_OR_RETURN(const RecordSummary summary,
                        record.game->record_format().Summarise(
                            record, flags.dead == "none" ? "" : flags.dead));
  Json json = {
      {"game", record.game->name()},
      {"moves", summary.moves},
      {"final", summary.final},
      {"result", record.result},
      {"players", Json::array({record.first_player, record.second_player})},
      {"number", record.number},
      {"line", record.line},
  };
  for (const auto& [name, value] : summary.fields)
    json[name] =
        std::visit([](const auto& plain) { return Json(plain); }, value);
  const std::string text =
      absl::StrCat(DescribeRecord(record), "; ", summary.moves,
                   summary.moves == 1 ? " move" : " moves", summary.text);
  std::cout << (flags.json
                    ? json.dump(-1, ' ', false, Json::error_handler_t::replace)
                    : text)
            << '\n'
            << (flags.board ? record.Final()->Diagram() : "") << std::flush;
  return absl::OkStatus();
}

absl::Status Run(const Flags& flags, const std::stop_token& stop) {
  // There is nothing to save, and a read of a pipe cannot be woken.
  const std::stop_callback quit(stop, [] { std::_Exit(EXIT_FAILURE); });
  RecordOptions options = {.notation = flags.notation};
  if (!flags.game.empty()) {
    SPAR_ASSIGN_OR_RETURN(options.game, MakeGame(flags.game));
  }
  return ForEachRecord(flags.file, options, [&](const Record& record) {
    return Show(flags, record);
  });
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  command
      .add_option("FILE", flags->file,
                  "Games in SGF, .gib, .ngf, .ugf, PDN or .mat, or a list of "
                  "Go moves; - is "
                  "standard input")
      ->required();
  command
      .add_option("--game", flags->game,
                  "The rules, such as english, whatever the file says")
      ->transform(PluginByPath());
  command.add_option("--notation", flags->notation, kNotationHelp);
  command.add_option(
      "--dead", flags->dead,
      "Count a game of Go without these chains, as in K10,G9 or none");
  CLI::Option* json =
      command.add_flag("--json", flags->json, "One object for each game");
  command.add_flag("--board", flags->board, "Draw each game's last position")
      ->excludes(json);
  return [flags](const std::stop_token& stop) { return Run(*flags, stop); };
}

const Subcommand kReplay("replay", "Check each game of a record file", Define);

}  // namespace
}  // namespace spar::cli::replay_command
