#include <cmath>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "cli/flags/record_argument.h"
#include "cli/subcommand.h"
#include "games/go/go.h"
#include "games/go/notation.h"
#include "games/go/records/record_count.h"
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

// One game's answer, in both forms.
struct Report {
  Json json;
  std::string text;
};

size_t MoveCount(const Record& record) {
  if (record.tally) return record.tally->plays;
  size_t count = 0;
  for (const Record* stretch : record.Stretches())
    count += stretch->moves.size() - stretch->implied.size();
  return count;
}

void AddTally(const Tally& tally, Report& report) {
  report.json["points"] = tally.points;
  report.json["match_score"] = tally.score;
  report.json["ending"] = tally.ending;
  report.json["doubles"] = tally.doubles;
  absl::StrAppend(&report.text, "; score ", tally.score[0], "-",
                  tally.score[1]);
}

absl::StatusOr<std::vector<Move>> DeadOf(const Flags& flags,
                                         const Record& record) {
  if (!flags.dead) return record.dead;
  return go::ParsePointList(*go::RulesOf(*record.game),
                            flags.dead == "none" ? "" : *flags.dead);
}

// Without the digits that a float gains as a double.
double Points(float score) { return (std::round(score * 1e4) / 1e4) + 0.0; }

std::string Lead(float score) {
  return score == 0 ? "level" : go::FormatScore(score);
}

absl::Status AddCount(const Flags& flags, const Record& record,
                      Report& report) {
  const go::Rules& rules = *go::RulesOf(*record.game);
  SPAR_ASSIGN_OR_RETURN(const std::vector<Move> dead, DeadOf(flags, record));
  SPAR_ASSIGN_OR_RETURN(const go::RecordCount count,
                        go::CountRecord(record, dead));
  report.json.update(
      {{"score", Points(count.score)},
       {"size", rules.size},
       {"komi", Points(rules.komi - static_cast<float>(count.handicap_points))},
       {"handicap_points", count.handicap_points},
       {"passes", count.passes},
       {"captures", count.captures},
       {"dead", go::FormatPointList(rules, count.dead)},
       {"area", Points(count.area)},
       {"territory", Points(count.territory)}});
  for (const auto& [name, value] : record.tags) {
    if (name != "notation") continue;
    report.json[name] = value;
    absl::StrAppend(&report.text, " in ", value, " notation");
  }
  absl::StrAppend(&report.text, "; Black took ", count.captures[0],
                  " and White ", count.captures[1], "; ", Lead(count.score),
                  " as it stands");
  if (flags.dead || !dead.empty()) {
    absl::StrAppend(&report.text, "; with ", count.dead.size(), " dead, ",
                    Lead(count.territory), " by territory and ",
                    Lead(count.area), " by area");
  }
  return absl::OkStatus();
}

absl::Status Show(const Flags& flags, const Record& record) {
  const size_t moves = MoveCount(record);
  const std::string final =
      record.tally ? record.tally->final : record.FormatFinal();
  Report report;
  report.json = {
      {"game", record.game->name()},
      {"moves", moves},
      {"final", final},
      {"result", record.result},
      {"players", Json::array({record.first_player, record.second_player})},
      {"number", record.number},
      {"line", record.line},
  };
  report.text = absl::StrCat(DescribeRecord(record), "; ", moves,
                             moves == 1 ? " move" : " moves");
  if (go::RulesOf(*record.game) != nullptr) {
    SPAR_RETURN_IF_ERROR(AddCount(flags, record, report));
  } else if (flags.dead) {
    return BadInput("--dead is for Go, not ", record.game->name());
  } else {
    absl::StrAppend(&report.text, " to ", final);
  }
  if (record.tally) AddTally(*record.tally, report);
  std::cout << (flags.json ? report.json.dump(-1, ' ', false,
                                              Json::error_handler_t::replace)
                           : report.text)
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
  command.add_option("--game", flags->game,
                     "The rules, such as english, whatever the file says");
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
