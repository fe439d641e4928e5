// The commands that set the clocks.

#include <array>

#include "absl/time/time.h"
#include "base/status_macros.h"
#include "engine/gtp/command.h"
#include "search/game_clock.h"

namespace spar::gtp {
namespace {

absl::StatusOr<absl::Duration> ParseTime(std::string_view text) {
  SPAR_ASSIGN_OR_RETURN(const float seconds, ParseNumber(text));
  if (seconds < 0) return SyntaxError();
  return absl::Seconds(seconds);
}

// The main time, and perhaps a period and a count. No time at all is no limit.
absl::StatusOr<TimeControl> ParseControl(std::span<const std::string> words) {
  TimeControl control;
  SPAR_ASSIGN_OR_RETURN(control.main, ParseTime(words[0]));
  if (words.size() > 1) {
    SPAR_ASSIGN_OR_RETURN(control.period, ParseTime(words[1]));
    SPAR_ASSIGN_OR_RETURN(control.period_moves, ParseCount(words[2]));
  }
  if (control.period > absl::ZeroDuration()) return control;
  if (control.main == absl::ZeroDuration()) return TimeControl();
  return TimeControl{.main = control.main};
}

// A period for no stones is GTP's way to say that there is no limit.
absl::StatusOr<TimeControl> ParseCanadian(std::span<const std::string> words) {
  SPAR_ASSIGN_OR_RETURN(const TimeControl control, ParseControl(words));
  const bool endless =
      control.period > absl::ZeroDuration() && control.period_moves == 0;
  return endless ? TimeControl() : control;
}

absl::StatusOr<TimeControl> ParseKgsControl(
    std::string_view kind, std::span<const std::string> words) {
  if (kind == "none" && words.empty()) return TimeControl();
  if (kind == "absolute" && words.size() == 1) return ParseControl(words);
  if (kind == "canadian" && words.size() == 3) return ParseCanadian(words);
  if (kind != "byoyomi" || words.size() != 3) return SyntaxError();
  SPAR_ASSIGN_OR_RETURN(TimeControl control, ParseControl(words));
  control.periods = control.period_moves;
  control.period_moves = control.periods > 0 ? 1 : 0;
  return control;
}

Reply TimeSettings(const Call& call) {
  SPAR_ASSIGN_OR_RETURN(const TimeControl control,
                        ParseCanadian(call.arguments));
  call.engine.SetTimeControl(control);
  return "";
}

Reply KgsTimeSettings(const Call& call) {
  SPAR_ASSIGN_OR_RETURN(
      const TimeControl control,
      ParseKgsControl(call.arguments[0], call.arguments.subspan(1)));
  call.engine.SetTimeControl(control);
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

}  // namespace

std::span<const Command> ClockCommands() {
  static constexpr auto kCommands = std::to_array<Command>({
      {"time_settings", 3, 3, TimeSettings},
      {"kgs-time_settings", 1, 4, KgsTimeSettings},
      {"time_left", 3, 3, TimeLeft},
  });
  return kCommands;
}

}  // namespace spar::gtp
