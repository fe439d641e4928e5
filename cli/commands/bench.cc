#include <sys/resource.h>

#include <cmath>
#include <filesystem>
#include <iostream>
#include <memory>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/memory.h"
#include "base/output_file.h"
#include "base/status.h"
#include "cli/busy_work.h"
#include "cli/flags/game_argument.h"
#include "cli/flags/model_argument.h"
#include "cli/flags/network_flags.h"
#include "cli/reports/bench_report.h"
#include "cli/speed_trial.h"
#include "cli/subcommand.h"
#include "games/registry.h"
#include "net/backends/select/candidates.h"
#include "net/model/architecture.h"
#include "net/model/model_file.h"
#include "search/self_play.h"

namespace spar::cli::bench_command {
namespace {

struct Flags {
  std::string model;
  std::string size;
  int pool_every = 0;
  std::string save;
  double seconds = 2;
  bool json = false;
  NetworkFlags network;
};

// Positions from all stages of random games.
net::Probes RandomPlayProbes(const Game& game) {
  const size_t points = game.encoding().points();
  const size_t globals = game.encoding().globals;
  const size_t length = std::max<size_t>(points, 80);
  constexpr int kCount = 32;
  net::Probes probes{kCount, std::vector<PointBits>(kCount * points),
                     std::vector<float>(kCount * globals)};
  Random random(1);
  std::vector<Move> room(game.max_legal_moves());
  for (int i = 0; i < kCount; ++i) {
    const std::unique_ptr<State> state = game.Start();
    for (size_t ply = 0;
         ply <= length * i / kCount && state->turn() != Turn::kOver; ++ply) {
      state->Encode(std::span(probes.points).subspan(i * points, points),
                    std::span(probes.globals).subspan(i * globals, globals));
      const std::span<Move> moves = state->LegalMoves(room);
      state->Play(moves[random.Below(static_cast<int>(moves.size()))]);
    }
  }
  return probes;
}

// A network that has learnt something is worth more than a new one.
absl::Status CheckSave(const Path& path) {
  SPAR_RETURN_IF_ERROR(CheckOutputFile(path, FileKind::kModel));
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error) ||
      std::filesystem::is_empty(path, error))
    return absl::OkStatus();
  const absl::StatusOr<net::Model> present = net::LoadModel(path);
  if (present.ok() && present->origin == net::Model::kUntrained)
    return absl::OkStatus();
  return BadInput(path.string(),
                  " holds a model that `bench` did not make; remove it, or "
                  "give another name");
}

absl::Status CheckSize(const net::Architecture& architecture,
                       const Game& game) {
  const int64_t weights = net::WeightBytes(architecture, game.encoding());
  const std::string what = absl::StrCat("--network ", architecture.blocks, "x",
                                        architecture.channels);
  absl::Status fit =
      HostMemoryLimit().Check(what, net::kWeightCopiesToPlay * weights);
  if (fit.ok() && weights >= net::kMaxModelBytes)
    fit = BadInput(what, " has over 1 GiB of weights, the limit of a model");
  if (fit.ok()) return fit;
  return BadInput(fit.message(), "; take fewer blocks or channels");
}

absl::StatusOr<net::Model> UntrainedModel(const Flags& flags) {
  net::Architecture architecture{.pool_every = flags.pool_every};
  const std::vector<std::string> sizes = absl::StrSplit(flags.size, 'x');
  if (sizes.size() != 2 || !absl::SimpleAtoi(sizes[0], &architecture.blocks) ||
      !absl::SimpleAtoi(sizes[1], &architecture.channels)) {
    return BadInput("--network is '", flags.size,
                    "', but must be BLOCKSxCHANNELS, such as 6x96");
  }
  if (const absl::Status valid = net::CheckArchitecture(architecture);
      !valid.ok())
    return BadInput("--network: ", valid.message());

  SPAR_ASSIGN_OR_RETURN(const auto game, MakeGame(flags.model));
  SPAR_RETURN_IF_ERROR(CheckSize(architecture, *game));
  if (!flags.save.empty()) SPAR_RETURN_IF_ERROR(CheckSave(flags.save));
  Random random(1);
  net::Model model =
      net::NewModel(game->trained_as(), game->encoding(), architecture, random);
  model.probes = RandomPlayProbes(*game);
  if (!flags.save.empty())
    SPAR_RETURN_IF_ERROR(net::SaveModel(model, flags.save));
  return model;
}

absl::StatusOr<net::Model> ModelOf(const Flags& flags) {
  if (!flags.size.empty()) return UntrainedModel(flags);
  return engine::LoadModelArgument(flags.model);
}

double PeakMemoryMb() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

// LibTorch in float32 comes first, whatever the options. What this machine is
// unsuited to is left out, unless it is the choice.
std::vector<net::Candidate> LineUp(const std::vector<net::Candidate>& allowed,
                                   const net::Candidate& chosen) {
  std::vector<net::Candidate> line = {
      {allowed.front().device, "libtorch", "float32"}};
  for (const net::Candidate& candidate : allowed) {
    const bool wanted = candidate.tier != net::Candidate::Tier::kUnsuited ||
                        candidate.name() == chosen.name();
    if (wanted && candidate.name() != line.front().name())
      line.push_back(candidate);
  }
  return line;
}

absl::StatusOr<BenchRow> Measure(net::NetworkMaker& maker,
                                 const net::Candidate& candidate,
                                 const SpeedTrial& trial,
                                 const net::Answers& exact) {
  BenchRow row;
  row.candidate = candidate;
  SPAR_ASSIGN_OR_RETURN(const auto network, maker.Make(candidate));
  SPAR_ASSIGN_OR_RETURN(const net::Answers answers,
                        net::Ask(*network, maker.board(), maker.probes()));
  row.errors = net::Compare(exact, answers);
  SPAR_ASSIGN_OR_RETURN(row.bare, trial.Bare(*network, maker.probes()));
  SPAR_ASSIGN_OR_RETURN(row.self_play, trial.InSelfPlay(*network));
  row.peak_memory_mb = PeakMemoryMb();
  return row;
}

absl::Status Run(const Flags& flags, const std::stop_token& stop) {
  if (std::isnan(flags.seconds))
    return absl::InvalidArgumentError("--seconds must be a number");
  auto [threads, options] = flags.network;
  options.workload.batch = search::SelfPlayOptions().parallel_games;
  SPAR_ASSIGN_OR_RETURN(const net::Model model, ModelOf(flags));
  SPAR_ASSIGN_OR_RETURN(const auto game, MakeGame(model.game));
  const Encoding& board = game->encoding();
  SPAR_ASSIGN_OR_RETURN(const auto best,
                        net::LoadNetwork(model, board, options));
  const net::Candidate chosen{best->device(), best->backend_name(),
                              best->precision()};
  SPAR_ASSIGN_OR_RETURN(
      const auto allowed,
      net::Candidates({chosen.device, options.backend, options.precision},
                      net::KindOf(model)));

  SPAR_ASSIGN_OR_RETURN(net::NetworkMaker maker,
                        net::NetworkMaker::Create(model, board));
  SPAR_ASSIGN_OR_RETURN(const auto reference,
                        maker.Make({"cpu", "libtorch", "float32"}));
  SPAR_ASSIGN_OR_RETURN(const net::Answers exact,
                        net::Ask(*reference, board, maker.probes()));

  if (!flags.json)
    std::cout << BenchHeading(model, threads) << '\n' << std::flush;
  const SpeedTrial trial{game, threads, flags.seconds, stop};
  double base = 0;
  for (const net::Candidate& candidate : LineUp(allowed, chosen)) {
    SPAR_ASSIGN_OR_RETURN(BenchRow row,
                          Measure(maker, candidate, trial, exact));
    if (base == 0) base = row.self_play.per_second;
    row.speedup = row.self_play.per_second / base;
    row.chosen = candidate.name() == chosen.name();
    std::cout << (flags.json ? BenchJson(model, threads, row) : BenchLine(row))
              << '\n'
              << std::flush;
  }
  if (!flags.json) std::cout << BenchFooting(PeakMemoryMb()) << '\n';
  return absl::OkStatus();
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  command.add_option("MODEL", flags->model, kModelHelp)
      ->required()
      ->transform(PluginByPath());
  CLI::Option* size =
      command.add_option("--network", flags->size,
                         "Use an untrained network of BLOCKSxCHANNELS, such as "
                         "6x96; MODEL is then a game");
  command
      .add_option("--pool-every", flags->pool_every,
                  "Make every n-th of its blocks a pooling block")
      ->needs(size);
  command.add_option("--save", flags->save, "Keep that network in this file")
      ->needs(size);
  command
      .add_option("--seconds", flags->seconds,
                  "Length of each measurement (default: 2)")
      ->check(CLI::Range(0.001, 3600.0));
  command.add_flag("--json", flags->json, "Print one JSON object a line");
  AddNetworkFlags(command, flags->network);
  return [flags](const std::stop_token& stop) {
    return AbandonOnStop(stop, EXIT_FAILURE, [&] { return Run(*flags, stop); });
  };
}

const Subcommand kBench("bench", "Measure the speed of this machine", Define);

}  // namespace
}  // namespace spar::cli::bench_command
