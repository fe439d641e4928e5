#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/output_file.h"
#include "base/status.h"
#include "cli/busy_work.h"
#include "cli/flags/game_argument.h"
#include "cli/flags/model_argument.h"
#include "cli/flags/player_argument.h"
#include "cli/flags/position_argument.h"
#include "cli/subcommand.h"
#include "export/katago/katago.h"
#include "export/onnx/onnx.h"
#include "export/onnx/vectors.h"
#include "games/registry.h"
#include "net/model/adapt.h"

namespace spar::cli::export_command {
namespace {

constexpr int kMaxVectors = 10'000;
constexpr int kVectorsPerGame = 10;

struct Flags {
  std::string model;
  std::string game;
  std::string format;
  std::string out;
  std::string vectors;
  int count = 200;
  uint64_t seed = 1;
  std::optional<std::string> position;
};

absl::StatusOr<engine::ModelAndGame> OpenForGame(const Flags& flags) {
  SPAR_ASSIGN_OR_RETURN(engine::ModelAndGame opened,
                        engine::OpenModel(flags.model));
  if (flags.game.empty()) return opened;
  SPAR_ASSIGN_OR_RETURN(const auto game, MakeGame(flags.game));
  if (game->family() != opened.game->family()) {
    return BadInput(flags.model, " plays ", opened.model.game, ", not ",
                    game->name());
  }
  opened.model = net::AdaptModel(std::move(opened.model), game->encoding(),
                                 game->points_input());
  if (game->name() != opened.game->name()) opened.model.game = game->name();
  opened.model.encoding = game->encoding();
  opened.model.probes = {};
  opened.game = game;
  return opened;
}

absl::Status CheckNothingIsOverwritten(const Flags& flags) {
  SPAR_ASSIGN_OR_RETURN(const Path source, engine::FindModel(flags.model));
  std::vector<Path> inputs = {source};
  if (flags.position == "-") inputs.emplace_back("/dev/stdin");
  if (!flags.out.empty()) {
    const FileKind kind =
        flags.format == "onnx" ? FileKind::kOnnx : FileKind::kKataGo;
    SPAR_RETURN_IF_ERROR(CheckOutputFile(flags.out, kind, inputs));
  }
  if (flags.vectors.empty()) return absl::OkStatus();
  if (!flags.out.empty() && IsSameFile(flags.out, flags.vectors))
    return BadInput("--out and --vectors both name ", flags.out);
  return CheckOutputFile(flags.vectors, FileKind::kVectors, inputs);
}

absl::Status WriteNetwork(const Flags& flags,
                          const engine::ModelAndGame& opened) {
  if (flags.format == "onnx")
    return exports::ExportOnnx(opened.model, *opened.game, flags.out);
  SPAR_RETURN_IF_ERROR(exports::ExportKataGo(opened.model, flags.out));
  if (const auto warning = exports::WarningForKataGo(*opened.game))
    LogLine(*warning);
  return absl::OkStatus();
}

absl::StatusOr<std::string> MakeVectors(const Flags& flags,
                                        const engine::ModelAndGame& opened,
                                        const std::stop_token& stop) {
  const Game& game = *opened.game;
  SPAR_ASSIGN_OR_RETURN(
      const auto network,
      engine::LoadNetworkFor(
          opened.model, game,
          {.device = "cpu", .backend = "libtorch", .precision = "float32"}));
  const std::unique_ptr<net::Backend> backend = network->NewBackend();
  std::string lines;
  int count = 0;
  const auto add =
      [&](const exports::VectorPosition& position) -> absl::Status {
    if (stop.stop_requested())
      return absl::CancelledError("stopped before anything was written");
    if (++count > kMaxVectors)
      return BadInput("the limit is ", kMaxVectors, " positions");
    SPAR_ASSIGN_OR_RETURN(const std::string line,
                          exports::FormatVector(game, position, *backend));
    lines += line;
    return absl::OkStatus();
  };

  if (flags.position) {
    SPAR_RETURN_IF_ERROR(ForEachPosition(
        game, *flags.position, [&](const State& state, std::string_view text) {
          return add({std::string(text), {}, state.Clone()});
        }));
    if (count == 0) return BadInput("standard input holds no position");
  }
  for (Random random(flags.seed); !flags.position && count < flags.count;) {
    for (const exports::VectorPosition& position : exports::SampleRandomGame(
             game, std::min(kVectorsPerGame, flags.count - count), random))
      SPAR_RETURN_IF_ERROR(add(position));
  }
  return lines;
}

absl::Status Run(const Flags& flags, const std::stop_token& stop) {
  if (flags.out.empty() && flags.vectors.empty())
    return BadInput("give --format and --out, or --vectors, or all three");
  SPAR_RETURN_IF_ERROR(CheckNothingIsOverwritten(flags));
  SPAR_ASSIGN_OR_RETURN(const engine::ModelAndGame opened, OpenForGame(flags));
  if (flags.vectors.empty()) return WriteNetwork(flags, opened);
  SPAR_ASSIGN_OR_RETURN(const std::string vectors,
                        MakeVectors(flags, opened, stop));
  if (!flags.out.empty()) SPAR_RETURN_IF_ERROR(WriteNetwork(flags, opened));
  return WriteOutputFile(flags.vectors, FileKind::kVectors, vectors);
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  command.add_option("MODEL", flags->model, kModelHelp)->required();
  CLI::Option* format =
      command.add_option("--format", flags->format, "The network's format")
          ->check(CLI::IsMember({"onnx", "katago"}));
  CLI::Option* out = command.add_option(
      "--out", flags->out,
      "The network's file; KataGo's ends in .bin, .txt, .bin.gz or .txt.gz");
  out->needs(format);
  format->needs(out);
  command
      .add_option("--game", flags->game,
                  "Adapt the network to another board or other rules; a "
                  "file for KataGo is for that one board size")
      ->transform(PluginByPath());

  CLI::Option* vectors = command.add_option(
      "--vectors", flags->vectors,
      "A file for positions with their inputs and outputs, as lines of JSON");
  CLI::Option* count =
      command.add_option("--count", flags->count, "Of random positions")
          ->check(CLI::Range(1, kMaxVectors))
          ->capture_default_str()
          ->needs(vectors);
  CLI::Option* seed =
      command.add_option("--seed", flags->seed, "Of the random positions")
          ->capture_default_str()
          ->needs(vectors);
  command
      .add_option_function<std::string>(
          "--position",
          [flags](const std::string& text) { flags->position = text; },
          "A position in their place, or - for one a line of standard input")
      ->needs(vectors)
      ->excludes(count, seed);
  return [flags](const std::stop_token& stop) {
    return AbandonOnStop(stop, EXIT_FAILURE, [&] { return Run(*flags, stop); });
  };
}

const Subcommand kExport("export", "Write a network for another engine",
                         Define);

}  // namespace
}  // namespace spar::cli::export_command
