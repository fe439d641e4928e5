#include "engine/gtp_server.h"

#include <algorithm>
#include <cmath>
#include <ostream>
#include <span>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "engine/gtp_protocol.h"
#include "games/go/notation.h"

namespace spar {
namespace {

using Reply = absl::StatusOr<std::string>;

struct Call {
  GoEngine& engine;
  std::string_view version;
  std::span<const std::string> arguments;
};

struct Command {
  std::string_view name;
  size_t arguments;
  Reply (*run)(const Call& call);
};

std::span<const Command> Commands();

const Command* Find(std::string_view name) {
  const auto found = std::ranges::find(Commands(), name, &Command::name);
  return found == Commands().end() ? nullptr : &*found;
}

// GTP fixes the words of most failures, and controllers look for them.
absl::Status Failure(std::string_view words) {
  return absl::InvalidArgumentError(words);
}

absl::StatusOr<go::Colour> ParseColour(std::string_view text) {
  const std::string name = absl::AsciiStrToLower(text);
  if (name == "b" || name == "black") return go::Colour::kBlack;
  if (name == "w" || name == "white") return go::Colour::kWhite;
  return Failure("syntax error");
}

absl::StatusOr<int> ParseCount(std::string_view text) {
  int count = 0;
  if (absl::SimpleAtoi(text, &count) && count >= 0) return count;
  return Failure("syntax error");
}

absl::StatusOr<float> ParseNumber(std::string_view text) {
  float number = 0;
  if (absl::SimpleAtof(text, &number) && std::isfinite(number)) return number;
  return Failure("syntax error");
}

Reply KnownCommand(const Call& call) {
  return Find(call.arguments[0]) != nullptr ? "true" : "false";
}

Reply ListCommands(const Call& /*call*/) {
  std::string list;
  for (const Command& command : Commands()) {
    absl::StrAppend(&list, command.name, "\n");
  }
  return list;
}

Reply BoardSize(const Call& call) {
  SPAR_ASSIGN_OR_RETURN(const int size, ParseCount(call.arguments[0]));
  if (size < go::kMinSize || size > go::kMaxSize)
    return Failure("unacceptable size");
  SPAR_RETURN_IF_ERROR(call.engine.SetSize(size));
  return "";
}

Reply ClearBoard(const Call& call) {
  call.engine.Clear();
  return "";
}

Reply Komi(const Call& call) {
  SPAR_ASSIGN_OR_RETURN(const float komi, ParseNumber(call.arguments[0]));
  call.engine.SetKomi(komi);
  return "";
}

Reply Play(const Call& call) {
  SPAR_ASSIGN_OR_RETURN(const go::Colour colour,
                        ParseColour(call.arguments[0]));
  const std::string& vertex = call.arguments[1];
  if (!go::ParseVertex({.size = go::kMaxSize}, vertex).ok())
    return Failure("syntax error");
  const auto move = go::ParseVertex(call.engine.position().rules(), vertex);
  if (move.ok() && call.engine.Play(colour, *move)) return "";
  return Failure("illegal move");
}

Reply GenMove(const Call& call) {
  SPAR_ASSIGN_OR_RETURN(const go::Colour colour,
                        ParseColour(call.arguments[0]));
  SPAR_ASSIGN_OR_RETURN(const Move move, call.engine.Generate(colour));
  return call.engine.position().FormatMove(move);
}

Reply Undo(const Call& call) {
  if (call.engine.Undo()) return "";
  return Failure("cannot undo");
}

Reply ShowBoard(const Call& call) {
  return "\n" + call.engine.position().Diagram();
}

Reply FinalScore(const Call& call) {
  return go::FormatScore(call.engine.position().Score());
}

Reply TimeSettings(const Call& call) {
  SPAR_ASSIGN_OR_RETURN(const float main, ParseNumber(call.arguments[0]));
  SPAR_ASSIGN_OR_RETURN(const float period, ParseNumber(call.arguments[1]));
  SPAR_ASSIGN_OR_RETURN(const int moves, ParseCount(call.arguments[2]));
  if (main < 0 || period < 0) return Failure("syntax error");
  const bool unlimited = period > 0 ? moves == 0 : main == 0;
  call.engine.SetTimeControl(unlimited ? TimeControl()
                                       : TimeControl{absl::Seconds(main),
                                                     absl::Seconds(period),
                                                     period > 0 ? moves : 0});
  return "";
}

Reply TimeLeft(const Call& call) {
  SPAR_ASSIGN_OR_RETURN(const go::Colour colour,
                        ParseColour(call.arguments[0]));
  SPAR_ASSIGN_OR_RETURN(const float left, ParseNumber(call.arguments[1]));
  SPAR_ASSIGN_OR_RETURN(const int moves, ParseCount(call.arguments[2]));
  call.engine.clock(colour).Set(absl::Seconds(left), moves);
  return "";
}

std::span<const Command> Commands() {
  static constexpr auto kCommands = std::to_array<Command>({
      {"protocol_version", 0, [](const Call&) -> Reply { return "2"; }},
      {"name", 0, [](const Call&) -> Reply { return "Spar"; }},
      {"version", 0,
       [](const Call& call) -> Reply { return std::string(call.version); }},
      {"known_command", 1, KnownCommand},
      {"list_commands", 0, ListCommands},
      {"quit", 0, [](const Call&) -> Reply { return ""; }},
      {"boardsize", 1, BoardSize},
      {"clear_board", 0, ClearBoard},
      {"komi", 1, Komi},
      {"play", 2, Play},
      {"genmove", 1, GenMove},
      {"undo", 0, Undo},
      {"showboard", 0, ShowBoard},
      {"final_score", 0, FinalScore},
      {"time_settings", 3, TimeSettings},
      {"time_left", 3, TimeLeft},
  });
  return kCommands;
}

Reply Answer(GoEngine& engine, std::string_view version,
             const GtpRequest& request) {
  if (request.too_long) return Failure("command too long");
  const Command* command = Find(request.command);
  if (command == nullptr) return Failure("unknown command");
  if (request.arguments.size() != command->arguments)
    return Failure("syntax error");
  return command->run({engine, version, request.arguments});
}

}  // namespace

void ServeGtp(GoEngine& engine, std::string_view version, std::istream& input,
              std::ostream& output) {
  while (const std::optional<GtpRequest> request = ReadGtpRequest(input)) {
    const Reply reply = Answer(engine, version, *request);
    output << FormatGtpResponse(*request, reply) << std::flush;
    if (!output || (reply.ok() && request->command == "quit")) return;
  }
}

}  // namespace spar
