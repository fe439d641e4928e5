#include "cli/flags/player_argument.h"

#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/crc/crc32c.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/files.h"
#include "base/status.h"
#include "cli/subcommand.h"
#include "engine/loader/find_model.h"
#include "engine/players/network_player.h"
#include "engine/process/child_process.h"
#include "games/endgame_tables.h"

namespace spar::cli {
namespace {

absl::StatusOr<std::unique_ptr<engine::Player>> FromModel(
    const engine::PlayerSpec& spec, const std::shared_ptr<const Game>& game,
    const PlayerOptions& options) {
  const auto is_model = [](std::string_view name) {
    return engine::FindModel(name).ok();
  };
  if (!is_model(spec.source))
    SPAR_RETURN_IF_ERROR(engine::CheckNoUnknownOption(spec, is_model));
  SPAR_ASSIGN_OR_RETURN(const engine::ModelAndGame opened,
                        engine::OpenModel(spec.source));
  if (opened.game->family() != game->family()) {
    return BadInput("its network plays ", opened.model.game, ", not ",
                    game->name());
  }
  SPAR_RETURN_IF_ERROR(search::CheckLimitsFit(spec.limits, *game));
  if (spec.puct_given && search::HasDice(*game)) {
    return BadInput("cpuct and temperature are PUCT's, and ", game->name(),
                    " is searched by expectimax");
  }
  SPAR_ASSIGN_OR_RETURN(
      auto network,
      engine::LoadNetworkFor(opened.model, *game, options.backend));
  OpenEndgameTables(*game, LogLine);
  if (options.meter != nullptr) network = options.meter->Watch(network);
  search::SearchLimits limits = spec.limits;
  if (options.clocked && !spec.limits_given)
    limits.visits = search::SearchLimits::kEndless;
  return engine::NewNetworkPlayer(spec.name, game, std::move(network), limits,
                                  spec.puct);
}

absl::StatusOr<std::unique_ptr<engine::Player>> FromArgument(
    const std::string& argument, const std::shared_ptr<const Game>& game,
    const PlayerOptions& options) {
  SPAR_ASSIGN_OR_RETURN(const engine::PlayerSpec spec,
                        engine::ParsePlayerSpec(argument));
  if (spec.kind == nullptr) return FromModel(spec, game, options);
  return spec.kind->make(
      {spec.name, *game, spec, options.engine_timeout, options.hub_level});
}

}  // namespace

absl::StatusOr<std::unique_ptr<engine::Player>> MakePlayer(
    const std::string& argument, const std::shared_ptr<const Game>& game,
    const PlayerOptions& options) {
  auto player = FromArgument(argument, game, options);
  if (player.ok()) return player;
  std::string message =
      absl::StrCat("player '", argument, "': ", player.status().message());
  if (absl::IsNotFound(player.status()))
    absl::StrAppend(&message, "; a player is ", kPlayerForms);
  return absl::Status(player.status().code(), message);
}

namespace {

absl::StatusOr<std::string> ChecksumOfFile(const Path& file) {
  SPAR_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(file, INT64_MAX));
  return absl::StrCat(absl::ComputeCrc32c(bytes));
}

// The word itself, unless it names a file that can be read.
std::string ChecksumOrWord(const std::string& word) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(word, absent)) return word;
  return ChecksumOfFile(word).value_or(word);
}

std::string ProgramOnPath(const std::string& program) {
  const char* folders = std::getenv("PATH");
  if (folders == nullptr || absl::StrContains(program, '/')) return program;
  for (const std::string_view folder : absl::StrSplit(folders, ':')) {
    const Path file = Path(folder) / program;
    if (access(file.c_str(), X_OK) == 0) return file.string();
  }
  return program;
}

// An engine writes such files, so they change though it does not.
bool IsEngineOutput(std::string_view option, const Path& file) {
  const Path ending = file.extension();
  return (option.starts_with('-') && absl::StrContains(option, "log")) ||
         ending == ".log" || ending == ".sgf" || ending == ".pdn";
}

}  // namespace

absl::StatusOr<std::string> ChecksumOfNetwork(const engine::PlayerSpec& spec) {
  if (spec.kind != nullptr) return std::string();
  SPAR_ASSIGN_OR_RETURN(const Path file, engine::FindModel(spec.source));
  return ChecksumOfFile(file);
}

absl::StatusOr<std::string> IdentityOfEngine(const engine::PlayerSpec& spec) {
  if (spec.kind == nullptr || !spec.kind->takes_command) return std::string();
  SPAR_ASSIGN_OR_RETURN(const auto words, engine::SplitCommand(spec.source));
  std::string identity = ChecksumOrWord(ProgramOnPath(words[0]));
  for (size_t i = 1; i < words.size(); ++i) {
    // A file is a word of its own, or follows the = of an option.
    const size_t equals =
        words[i].starts_with('-') ? words[i].find('=') : std::string::npos;
    const std::string option =
        equals == std::string::npos ? "" : words[i].substr(0, equals + 1);
    const std::string value = words[i].substr(option.size());
    const bool output =
        IsEngineOutput(option.empty() ? words[i - 1] : option, value);
    absl::StrAppend(&identity, "\n", option,
                    output ? value : ChecksumOrWord(value));
  }
  return identity;
}

std::string StyleOfPlayer(const engine::PlayerSpec& spec) {
  const search::SearchLimits& limits = spec.limits;
  std::string style = absl::StrCat(
      spec.kind != nullptr ? spec.kind->id : 0, " ", spec.depth, " ",
      std::min(limits.visits, engine::PlayerSpec::kMaxVisits), " ",
      absl::ToDoubleSeconds(limits.time), " ", limits.ply.value_or(-1));
  if (spec.puct_given) {
    absl::StrAppend(&style, " ", spec.puct.exploration, " ",
                    spec.puct.tree.policy_temperature);
  }
  return style;
}

absl::StatusOr<std::string> IdentityOfPlayer(const engine::PlayerSpec& spec) {
  SPAR_ASSIGN_OR_RETURN(const std::string network, ChecksumOfNetwork(spec));
  SPAR_ASSIGN_OR_RETURN(const std::string engine, IdentityOfEngine(spec));
  return absl::StrCat(StyleOfPlayer(spec), " ", network, engine);
}

}  // namespace spar::cli
