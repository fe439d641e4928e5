// The commands that search.

#include <array>
#include <optional>

#include "absl/time/time.h"
#include "base/status_macros.h"
#include "engine/gtp/analysis.h"
#include "engine/gtp/command.h"
#include "games/go/notation.h"

namespace spar::gtp {
namespace {

Reply Generate(GoEngine& engine, go::Colour colour, GoPhase phase,
               const GoTask& task) {
  SPAR_ASSIGN_OR_RETURN(const std::optional<Move> move,
                        engine.Generate(colour, phase, task));
  return move ? go::FormatVertex(engine.game().rules, *move) : "resign";
}

template <GoPhase kPhase>
Reply GenMove(const Call& call) {
  SPAR_ASSIGN_OR_RETURN(const go::Colour colour,
                        ParseColour(call.arguments[0]));
  return Generate(call.engine, colour, kPhase, {});
}

Reply RegGenMove(const Call& call) {
  SPAR_ASSIGN_OR_RETURN(const go::Colour colour,
                        ParseColour(call.arguments[0]));
  SPAR_ASSIGN_OR_RETURN(const Move move, call.engine.Suggest(colour));
  return go::FormatVertex(call.engine.game().rules, move);
}

absl::Status SendAnalysis(GtpServer& server, const AnalysisRequest& request,
                          GoSearch& search) {
  SPAR_ASSIGN_OR_RETURN(const std::string line,
                        FormatAnalysis(request, search));
  return server.SendLine(line);
}

// It ends only with the next line of input, even if the search ends sooner.
template <Dialect kDialect>
Reply Analyze(const Call& call) {
  SPAR_ASSIGN_OR_RETURN(
      const AnalysisRequest request,
      ParseAnalysisRequest(kDialect, call.engine.game(), call.arguments));
  GtpServer& server = call.server;
  server.BeginReply();
  SPAR_RETURN_IF_ERROR(call.engine.Analyse(
      request.colour,
      {.filter = request.filter,
       .go_on = [&](const PuctSearch&) { return !server.InputComes(); },
       .report =
           [&](GoSearch& search) {
             return server.InputComes() ? absl::OkStatus()
                                        : SendAnalysis(server, request, search);
           },
       .interval = request.interval}));
  server.InputComes(absl::InfiniteDuration());
  return "";
}

template <Dialect kDialect>
Reply GenMoveAnalyze(const Call& call) {
  SPAR_ASSIGN_OR_RETURN(
      const AnalysisRequest request,
      ParseAnalysisRequest(kDialect, call.engine.game(), call.arguments));
  call.server.BeginReply();
  const auto report = [&](GoSearch& search) {
    return SendAnalysis(call.server, request, search);
  };
  SPAR_ASSIGN_OR_RETURN(const std::string move,
                        Generate(call.engine, request.colour, GoPhase::kPlay,
                                 {.filter = request.filter,
                                  .report = report,
                                  .interval = request.interval}));
  return "play " + move;
}

Reply Stop(const Call& call) {
  call.engine.StopPondering();
  return "";
}

}  // namespace

std::span<const Command> PlayCommands() {
  using enum Dialect;
  static constexpr auto kCommands = std::to_array<Command>({
      {"genmove", 1, 1, GenMove<GoPhase::kPlay>},
      {"reg_genmove", 1, 1, RegGenMove},
      {"kgs-genmove_cleanup", 1, 1, GenMove<GoPhase::kCleanUp>},
      {"lz-analyze", 0, Command::kAny, Analyze<kLeelaZero>},
      {"kata-analyze", 0, Command::kAny, Analyze<kKataGo>},
      {"lz-genmove_analyze", 0, Command::kAny, GenMoveAnalyze<kLeelaZero>},
      {"kata-genmove_analyze", 0, Command::kAny, GenMoveAnalyze<kKataGo>},
      {"stop", 0, 0, Stop},
      {"kgs-game_over", 0, 0, Stop},
  });
  return kCommands;
}

}  // namespace spar::gtp
