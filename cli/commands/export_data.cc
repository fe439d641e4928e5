#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "base/output_file.h"
#include "base/status.h"
#include "cli/subcommand.h"
#include "configs/run_config.h"
#include "export/data/training_data.h"
#include "games/registry.h"
#include "learner/storage/run_folder.h"
#include "learner/storage/stored_games.h"
#include "learner/training/game_samples.h"

namespace spar::cli::export_data_command {
namespace {

struct Flags {
  std::string run;
  std::string out;
  std::optional<int64_t> latest;
  std::optional<float> lambda;
  int64_t shard_mib = 64;
};

// The game with its positions and targets, as the learner would make them.
absl::StatusOr<exports::TrainingGame> Unpack(int64_t number,
                                             const v1::GameRecord& record,
                                             const Game& game, float lambda) {
  SPAR_ASSIGN_OR_RETURN(const learner::GameSamples samples,
                        learner::Replay(record, game, lambda));
  exports::TrainingGame played;
  played.number = number;
  played.odds = {.points = record.odds_points(), .moves = record.odds_moves()};
  played.moves.assign(record.moves().begin(), record.moves().end());
  std::ranges::copy(record.result_chances(), played.result.chances.begin());
  played.result.score = record.result_score();
  for (int move = 0; move < record.moves_size(); ++move) {
    if (record.policy_sizes(move) == 0) continue;
    const int sample = played.positions.count;
    samples.AddTo(played.positions, sample, game.encoding(),
                  game.symmetries().front());
    played.places.push_back({move, samples.samples[sample].first_to_move});
  }
  return played;
}

// The number of the run's latest game, or 0.
absl::StatusOr<int64_t> LastGame(const learner::RunFolder& run) {
  int64_t last = 0;
  SPAR_RETURN_IF_ERROR(learner::ReadStoredGames(
      learner::FileSystem::Real(), run.games(),
      learner::GameOrder::kLatestFirst, [](std::string_view /*damage*/) {},
      [&](int64_t number, const v1::GameRecord& /*record*/) {
        last = number;
        return false;
      }));
  return last;
}

// go9-data for runs/go9.
Path DefaultFolder(const learner::RunFolder& run) {
  std::error_code error;
  return std::filesystem::canonical(run.dir, error).filename() += "-data";
}

absl::Status Run(const Flags& flags, const std::stop_token& stop) {
  const learner::RunFolder run = {flags.run};
  if (!run.HoldsRun()) return BadInput(flags.run, " is not a run folder");
  SPAR_ASSIGN_OR_RETURN(const v1::Config config,
                        configs::StoredConfig(run.config()));
  SPAR_ASSIGN_OR_RETURN(const auto game, MakeGame(config.game()));
  const float lambda = flags.lambda.value_or(config.training().value_lambda());
  if (!(lambda >= 0 && lambda <= 1))
    return BadInput("--lambda is ", lambda, ", but must be from 0 to 1");
  // A live run's later games are left out, or the export might never end.
  SPAR_ASSIGN_OR_RETURN(const int64_t last, LastGame(run));
  if (last == 0) return BadInput(flags.run, " holds no games yet");
  const int64_t first = last + 1 - std::min(flags.latest.value_or(last), last);

  const Path out = flags.out.empty() ? DefaultFolder(run) : Path(flags.out);
  SPAR_RETURN_IF_ERROR(CheckOutputPath(out));
  SPAR_ASSIGN_OR_RETURN(exports::TrainingFolder folder,
                        exports::TrainingFolder::Create(
                            out, *game, flags.shard_mib << 20, LogLine));
  absl::Status written;
  SPAR_RETURN_IF_ERROR(learner::ReadStoredGamesFrom(
      learner::FileSystem::Real(), run.games(), first, LogLine,
      [&](int64_t number, const v1::GameRecord& record) {
        if (const auto played = Unpack(number, record, *game, lambda);
            played.ok()) {
          written = folder.Add(*played);
        } else {
          LogLine(absl::StrCat("skipped game ", number, ": ",
                               played.status().message()));
        }
        return written.ok() && number < last && !stop.stop_requested();
      }));
  SPAR_RETURN_IF_ERROR(written);
  if (stop.stop_requested()) {
    return absl::CancelledError(absl::StrCat("stopped; ", out.string(),
                                             " holds only ", folder.games(),
                                             " games, and no manifest"));
  }
  SPAR_RETURN_IF_ERROR(folder.Finish(lambda));
  if (const int64_t lost = last + 1 - first - folder.games(); lost > 0) {
    LogLine(absl::StrCat("left out ", lost, " of games ", first, " to ", last,
                         " as pruned or damaged"));
  }
  std::cout << out.string() << ": " << folder.positions() << " positions from "
            << folder.games() << " games\n";
  return absl::OkStatus();
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  command.add_option("D", flags->run, "A run folder")->required();
  command.add_option("--out", flags->out,
                     "A new or empty folder; go9-data for runs/go9");
  command.add_option("--latest", flags->latest, "Only so many of its games")
      ->check(CLI::Range(int64_t{1}, int64_t{1'000'000'000'000}));
  command.add_option("--lambda", flags->lambda,
                     "Of the value targets, from 0 to 1; by default the run's");
  command
      .add_option("--shard-mib", flags->shard_mib,
                  "The size of one file's arrays, before compression")
      ->check(CLI::Range(1, 1024))
      ->capture_default_str();
  return [flags](const std::stop_token& stop) { return Run(*flags, stop); };
}

const Subcommand kExportData("export-data",
                             "Write a run's games and training data", Define);

}  // namespace
}  // namespace spar::cli::export_data_command
