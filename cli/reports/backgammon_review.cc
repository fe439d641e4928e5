#include "cli/reports/backgammon_review.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "cli/flags/record_argument.h"

namespace spar::cli {
namespace {

// Never the same for both sides.
std::string NameOf(const Record& record, Turn side) {
  const bool first = side == Turn::kFirst;
  const std::string& name = first ? record.first_player : record.second_player;
  if (name.empty()) return first ? "first player" : "second player";
  if (record.first_player != record.second_player) return name;
  return name + (first ? " (first)" : " (second)");
}

}  // namespace

std::string FormatMistakes(const Record& record, const engine::Review& review) {
  std::string text = DescribeRecord(record) + "\n";
  int number = 1;  // A cube decision has that of the play which follows it.
  for (const engine::ReviewedMove& move : review.moves) {
    if (const engine::Fault* fault = move.fault()) {
      absl::StrAppendFormat(
          &text, "%5d  %s  %s: %s%s  %s, %.3f worse than %s\n", number,
          move.analysis.full_position, NameOf(record, move.mover),
          move.played().name, fault->mark, fault->name, move.loss(),
          move.best().name);
    }
    if (!move.analysis.cube) ++number;
  }
  const auto [first, second] = record.tally.value().score;
  return absl::StrCat(text, "  score: ", NameOf(record, Turn::kFirst), " ",
                      first, ", ", NameOf(record, Turn::kSecond), " ", second,
                      "\n\n");
}

double ErrorRates::Losses::millipoints_each() const {
  return 1000 * total / std::max(decisions, 1);
}

void ErrorRates::Add(const Record& record, const engine::Review& review) {
  if (!record.start->stake()) cubeless_game_ = record.game->name();
  for (const Turn side : {Turn::kFirst, Turn::kSecond}) {
    Account& account = AccountOf(NameOf(record, side));
    for (const engine::ReviewedMove& move : review.moves) {
      if (move.mover != side) continue;
      if (move.luck) {
        ++account.rolls;
        account.luck += *move.luck;
      }
      if (!move.counts) continue;
      Losses& losses = move.analysis.cube ? account.cube : account.plays;
      ++losses.decisions;
      losses.total += move.loss();
      if (const engine::Fault* fault = move.fault())
        ++account.faults[fault - move.faults.data()];
    }
  }
}

ErrorRates::Account& ErrorRates::AccountOf(const std::string& player) {
  const auto known = std::ranges::find(accounts_, player, &Account::player);
  if (known != accounts_.end()) return *known;
  return accounts_.emplace_back(Account{.player = player});
}

std::string ErrorRates::Format() const {
  if (accounts_.empty()) return "";
  std::string text = "error rates, in millipoints for each unforced decision\n";
  for (const auto& [player, plays, cube, faults, rolls, luck] : accounts_) {
    const Losses all = {plays.decisions + cube.decisions,
                        plays.total + cube.total};
    absl::StrAppendFormat(&text, "  %s: %.1f over %d", player,
                          all.millipoints_each(), all.decisions);
    for (size_t i = 0; i < faults.size(); ++i) {
      absl::StrAppend(&text, i == 0 ? "; " : ", ",
                      engine::kEquityFaults[i].name, " ", faults[i]);
    }
    absl::StrAppendFormat(&text, "\n    PR %.1f", all.millipoints_each() / 2);
    if (cube.decisions > 0) {
      absl::StrAppendFormat(&text, "; plays %.1f over %d; cube %.1f over %d",
                            plays.millipoints_each(), plays.decisions,
                            cube.millipoints_each(), cube.decisions);
    }
    absl::StrAppendFormat(&text,
                          "\n    luck %+.3f, or %+.1f millipoints a roll\n",
                          luck, 1000 * luck / std::max(rolls, 1));
  }
  if (cubeless_game_.empty()) return text;
  return absl::StrCat(text,
                      "judged with no cube; if one was in use, give --game ",
                      cubeless_game_, ",cube=yes\n");
}

}  // namespace spar::cli
