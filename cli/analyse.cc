#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "cli/analysis_report.h"
#include "cli/error_rates.h"
#include "cli/match_log.h"
#include "cli/model_argument.h"
#include "cli/network_flags.h"
#include "cli/player_argument.h"
#include "cli/position_argument.h"
#include "cli/record_argument.h"
#include "cli/subcommand.h"
#include "engine/player_spec.h"
#include "games/registry.h"

namespace spar::analyse_command {
namespace {

struct Flags {
  std::string model;
  std::string file;
  std::optional<std::string> position;
  std::string game;
  std::optional<int> visits;
  std::optional<int> ply;
  std::string out;
  bool json = false;
  NetworkFlags network;
};

absl::Status CheckPlays(const Game& trained, const Game& game) {
  if (trained.family() == game.family()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "the network plays ", trained.name(), ", not ", game.name()));
}

absl::StatusOr<Analyst> MakeAnalyst(const Flags& flags) {
  Analyst analyst;
  SPAR_ASSIGN_OR_RETURN(
      analyst.limits, MakeSearchLimits(flags.visits, std::nullopt, flags.ply));
  SPAR_ASSIGN_OR_RETURN(const ModelAndGame opened, OpenModel(flags.model));
  SPAR_ASSIGN_OR_RETURN(
      analyst.game, flags.game.empty() ? opened.game : MakeGame(flags.game));
  SPAR_RETURN_IF_ERROR(CheckPlays(*opened.game, *analyst.game));
  SPAR_RETURN_IF_ERROR(CheckLimitsFit(analyst.limits, *analyst.game));
  SPAR_ASSIGN_OR_RETURN(
      analyst.network,
      LoadNetworkFor(opened.model, *analyst.game, flags.network.backend));
  return analyst;
}

absl::Status AnalysePositions(const Flags& flags, const Analyst& analyst) {
  return ForEachPosition(
      *analyst.game, *flags.position,
      [&](const State& state, std::string_view text) -> absl::Status {
        SPAR_ASSIGN_OR_RETURN(const Analysis analysis,
                              Analyse(analyst, state, text));
        std::cout << (flags.json ? FormatAnalysisJson(analysis)
                                 : FormatAnalysis(analysis))
                  << std::flush;
        return absl::OkStatus();
      });
}

absl::Status ReviewFile(const Flags& flags, const Analyst& analyst) {
  std::error_code ignored;
  if (std::filesystem::equivalent(flags.file, flags.out, ignored)) {
    return absl::InvalidArgumentError(
        absl::StrCat("--out would overwrite ", flags.file));
  }
  const bool for_points = analyst.game->for_points();
  if (for_points && !flags.out.empty()) {
    return absl::InvalidArgumentError(
        "--out is for draughts: a .mat file has no place for marks");
  }
  SPAR_ASSIGN_OR_RETURN(RecordFile out, RecordFile::Open(flags.out));
  const RecordOptions options = {
      .game = flags.game.empty() ? nullptr : analyst.game,
      .likely = analyst.game};
  const auto format_text = for_points ? FormatMistakes : FormatReview;
  const auto format = flags.json ? FormatReviewJson : format_text;
  ErrorRates rates;
  absl::Status status = ForEachRecord(
      flags.file, options, [&](const Record& record) -> absl::Status {
        SPAR_RETURN_IF_ERROR(CheckPlays(*analyst.game, *record.game));
        SPAR_ASSIGN_OR_RETURN(
            const Review review,
            ReviewGame({record.game, analyst.network, analyst.limits}, record,
                       flags.network.threads));
        std::cout << format(record, review) << std::flush;
        if (for_points) rates.Add(record, review);
        if (flags.out.empty()) return absl::OkStatus();
        SPAR_ASSIGN_OR_RETURN(
            const std::string annotated,
            FormatAnnotated(record, Annotate(record, review)));
        return out.Write(annotated);
      });
  (flags.json ? std::cerr : std::cout) << rates.Format();
  return status;
}

absl::Status Run(const Flags& flags, const std::stop_token& stop) {
  // Each answer is written when it is ready, and a read cannot be woken.
  const std::stop_callback quit(stop, [] { std::_Exit(EXIT_FAILURE); });
  if (flags.file.empty() && !flags.position)
    return absl::InvalidArgumentError("give a FILE of games, or --position");
  SPAR_ASSIGN_OR_RETURN(const Analyst analyst, MakeAnalyst(flags));
  return flags.position ? AnalysePositions(flags, analyst)
                        : ReviewFile(flags, analyst);
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  command.add_option("MODEL", flags->model, kModelHelp)->required();
  CLI::Option* file = command.add_option(
      "FILE", flags->file,
      "Games to review, in PDN, .mat or GNU Backgammon's SGF");
  // As an optional, an empty position would count as none.
  command
      .add_option_function<std::string>(
          "--position",
          [flags](const std::string& text) { flags->position = text; },
          "Such as 'E5 C3', a FEN or 4HPwATDgc/ABMA:31; - reads one a line "
          "from standard input")
      ->excludes(file);
  command.add_option("--game", flags->game,
                     "The rules, such as go9,komi=6 (default: the file's, or "
                     "else the network's)");
  command.add_option("--visits", flags->visits,
                     "For each search (default: 800); 1 is the bare network");
  command.add_option(
      "--ply", flags->ply,
      "For backgammon, the throws to look ahead; 0 is the bare network");
  command
      .add_option("--out", flags->out,
                  "Write the games there, with their mistakes marked")
      ->needs(file);
  command.add_flag("--json", flags->json, "One object for each position");
  AddNetworkFlags(command, flags->network);
  return [flags](const std::stop_token& stop) { return Run(*flags, stop); };
}

const Subcommand kAnalyse("analyse",
                          "Rank a position's moves, or review whole games",
                          Define);

}  // namespace
}  // namespace spar::analyse_command
