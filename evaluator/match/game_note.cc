#include "evaluator/match/game_note.h"

#include <algorithm>
#include <map>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"

namespace spar {

std::string FormatGameNote(const GameNote& note) {
  const GameReport& report = note.report;
  std::string text = absl::StrFormat(
      "match=%s seed=%d player=%d opponent=%d game=%d half-points=%d "
      "points=%g rounds=%d moves=%016x",
      note.match, note.seed, note.fixture.pair.player + 1,
      note.fixture.pair.opponent + 1, GameNumber(note.fixture),
      report.half_points, report.points, report.rounds, report.fingerprint);
  // With all its digits, so that a resumed match adds up to the very same.
  if (report.luck != 0)
    absl::StrAppendFormat(&text, " luck=%.17g", report.luck);
  if (report.transcript.forfeited)
    absl::StrAppend(&text, " forfeit=", FoulName(report.foul));
  return text;
}

std::optional<GameNote> ParseGameNote(std::string_view text) {
  std::map<std::string_view, std::string_view> fields =
      absl::StrSplit(text, absl::ByAnyChar(" ="));
  GameNote note = {.match = std::string(fields["match"])};
  PairId& pair = note.fixture.pair;
  GameReport& report = note.report;
  int64_t game = 0;
  const auto read = [&](std::string_view name, auto least, auto& number) {
    return absl::SimpleAtoi(fields[name], &number) && number >= least;
  };
  const bool good =
      absl::SimpleAtoi(fields["seed"], &note.seed) &&
      read("player", 1, pair.player) && read("opponent", 1, pair.opponent) &&
      read("game", 1, game) && read("rounds", 0, report.rounds) &&
      read("half-points", 0, report.half_points) && report.half_points <= 2 &&
      absl::SimpleAtod(fields["points"], &report.points) &&
      absl::SimpleHexAtoi(fields["moves"], &report.fingerprint) &&
      (!fields.contains("luck") ||
       absl::SimpleAtod(fields["luck"], &report.luck));
  if (!good) return std::nullopt;
  pair = {pair.player - 1, pair.opponent - 1, (game - 1) / 2};
  note.fixture.leg = static_cast<int>((game - 1) % 2);

  report.transcript.forfeited = fields.contains("forfeit");
  if (!report.transcript.forfeited) return note;
  const auto* name = std::ranges::find(kFoulNames, fields["forfeit"]);
  if (name == kFoulNames.end()) return std::nullopt;
  report.foul = static_cast<Foul>(name - kFoulNames.begin());
  return note;
}

}  // namespace spar
