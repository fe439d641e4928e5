#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "base/clock.h"
#include "base/status.h"
#include "cli/flags/game_argument.h"
#include "cli/flags/model_argument.h"
#include "cli/flags/network_flags.h"
#include "cli/flags/player_argument.h"
#include "cli/flags/position_argument.h"
#include "cli/flags/record_argument.h"
#include "cli/reports/analysis_report.h"
#include "cli/reports/backgammon_review.h"
#include "cli/subcommand.h"
#include "engine/players/player_spec.h"
#include "evaluator/rollout.h"
#include "games/endgame_tables.h"
#include "games/registry.h"

namespace spar::cli::analyse_command {
namespace {

// Each move that is listed comes with the whole game so far.
constexpr int kTopMovesWithScore = 10;

struct Flags {
  std::string model;
  std::string file;
  std::optional<std::string> position;
  std::string game;
  std::optional<int> visits;
  std::optional<int> ply;
  std::optional<int> top;
  std::optional<int> rollout;
  std::string notation;
  std::string out;
  bool json = false;
  NetworkFlags network;
};

// Readies one model for each game that it is shown.
class Analysts {
 public:
  static absl::StatusOr<Analysts> Open(const Flags& flags) {
    Analysts analysts(flags);
    SPAR_ASSIGN_OR_RETURN(
        analysts.limits_,
        engine::MakeSearchLimits(flags.visits, std::nullopt, flags.ply));
    SPAR_ASSIGN_OR_RETURN(analysts.opened_, engine::OpenModel(flags.model));
    SPAR_ASSIGN_OR_RETURN(analysts.game_, flags.game.empty()
                                              ? analysts.opened_.game
                                              : MakeGame(flags.game));
    SPAR_RETURN_IF_ERROR(
        search::CheckLimitsFit(analysts.limits_, *analysts.game_));
    SPAR_RETURN_IF_ERROR(analysts.For(analysts.game_).status());
    return analysts;
  }

  // That of --game, or else the model's.
  const std::shared_ptr<const Game>& game() const { return game_; }

  absl::StatusOr<engine::Analyst> For(const std::shared_ptr<const Game>& game) {
    if (game->family() != opened_.game->family())
      return BadInput("the network plays ", opened_.game->name(), ", not ",
                      game->name());
    if (game->encoding() != encoding_) {
      SPAR_ASSIGN_OR_RETURN(
          network_,
          engine::LoadFittestNetwork(opened_, *game, flags_.network.backend));
      encoding_ = game->encoding();
      OpenEndgameTables(*game, LogLine);
    }
    return engine::Analyst{game, network_, limits_, flags_.top};
  }

 private:
  explicit Analysts(const Flags& flags) : flags_(flags) {}

  const Flags& flags_;
  search::SearchLimits limits_;
  engine::ModelAndGame opened_;
  std::shared_ptr<const Game> game_;
  std::shared_ptr<const net::Network> network_;
  Encoding encoding_;  // That `network_` is ready for.
};

absl::Status AnalysePositions(const Flags& flags,
                              const engine::Analyst& analyst) {
  return ForEachPosition(
      *analyst.game, *flags.position,
      [&](const State& state, std::string_view text) -> absl::Status {
        SPAR_ASSIGN_OR_RETURN(
            const engine::Analysis analysis,
            flags.rollout
                ? evaluator::RollOut(analyst, state, text,
                                     {*flags.rollout, flags.network.threads})
                : engine::Analyse(analyst, state, text));
        std::cout << (flags.json ? FormatAnalysisJson(analysis)
                                 : FormatAnalysis(analysis))
                  << std::flush;
        return absl::OkStatus();
      });
}

// A line every ten seconds.
engine::ReviewProgress LogProgress(const Record& record) {
  static constexpr absl::Duration kInterval = absl::Seconds(10);
  return [&record, start = SteadyNow(),
          lines = std::make_shared<std::atomic<int64_t>>()](size_t done,
                                                            size_t all) {
    const int64_t due = (SteadyNow() - start) / kInterval;
    if (lines->exchange(due) < due)
      LogLine(absl::StrCat("game ", record.number, ": ", done, " of ", all,
                           " moves"));
  };
}

absl::Status ReviewFile(const Flags& flags, Analysts& analysts) {
  const bool for_points = analysts.game()->for_points();
  const bool has_score = analysts.game()->encoding().has_score;
  if (for_points && !flags.out.empty())
    return BadInput(
        "--out is for Go and draughts: a .mat file has no place for marks");
  SPAR_ASSIGN_OR_RETURN(const Path model, engine::FindModel(flags.model));
  SPAR_ASSIGN_OR_RETURN(
      AnnotatedFile out,
      AnnotatedFile::Open(flags.out, {model, FileOfRecords(flags.file)}));
  const RecordOptions options = {
      .game = flags.game.empty() ? nullptr : analysts.game(),
      .likely = analysts.game(),
      .notation = flags.notation};
  auto format = for_points ? FormatMistakes : FormatReview;
  if (has_score) format = FormatScoredReview;
  if (flags.json) format = FormatReviewJson;
  ErrorRates rates;
  absl::Status status = ForEachRecord(
      flags.file, options, [&](const Record& record) -> absl::Status {
        SPAR_ASSIGN_OR_RETURN(engine::Analyst analyst,
                              analysts.For(record.game));
        if (has_score && !analyst.top) analyst.top = kTopMovesWithScore;
        SPAR_ASSIGN_OR_RETURN(
            const engine::Review review,
            engine::ReviewGame(analyst, record, flags.network.threads,
                               LogProgress(record)));
        std::cout << format(record, review) << std::flush;
        if (for_points) rates.Add(record, review);
        return out.Write(record, review);
      });
  (flags.json ? std::cerr : std::cout) << rates.Format();
  return status;
}

absl::Status Run(const Flags& flags, const std::stop_token& stop) {
  // Each answer is written when it is ready, and a read cannot be woken.
  const std::stop_callback quit(stop, [] { std::_Exit(EXIT_FAILURE); });
  if (flags.file.empty() && !flags.position)
    return absl::InvalidArgumentError("give a FILE of games, or --position");
  SPAR_ASSIGN_OR_RETURN(Analysts analysts, Analysts::Open(flags));
  if (flags.rollout && !search::HasDice(*analysts.game()))
    return BadInput("--rollout is for backgammon; give more --visits");
  if (!flags.position) return ReviewFile(flags, analysts);
  SPAR_ASSIGN_OR_RETURN(const engine::Analyst analyst,
                        analysts.For(analysts.game()));
  return AnalysePositions(flags, analyst);
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  command.add_option("MODEL", flags->model, kModelHelp)->required();
  CLI::Option* file =
      command.add_option("FILE", flags->file,
                         "Games in SGF, .gib, .ngf, .ugf, PDN or .mat, or a "
                         "list of Go moves; - is standard input");
  // As an optional, an empty position would count as none.
  command
      .add_option_function<std::string>(
          "--position",
          [flags](const std::string& text) { flags->position = text; },
          "Such as 'E5 C3', a FEN, 4HPwATDgc/ABMA:31 or XGID=...; - reads one "
          "a line from standard input")
      ->excludes(file);
  command
      .add_option("--game", flags->game,
                  "The rules, such as go9,komi=6 (default: the file's, or "
                  "else the network's)")
      ->transform(PluginByPath());
  command.add_option("--visits", flags->visits,
                     "For each search (default: 800); 1 is the bare network");
  command.add_option(
      "--ply", flags->ply,
      "For backgammon, the rolls to look ahead; 0 is the bare network");
  command
      .add_option("--top", flags->top,
                  "The moves to rank in each position (default: all, or 10 for "
                  "a file of Go)")
      ->check(CLI::Range(1, 1'000'000));
  command
      .add_option("--rollout", flags->rollout,
                  "For backgammon, the games to play out after each of the "
                  "--top plays (default: 4), or for a cube decision")
      ->check(CLI::Range(2, 1'000'000))
      ->excludes(file);
  command.add_option("--notation", flags->notation, kNotationHelp)->needs(file);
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
}  // namespace spar::cli::analyse_command
