#include "cli/reports/error_rates.h"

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

void ErrorRates::Add(const Record& record, const engine::Review& review) {
  if (record.tally) doubles_ += record.tally->doubles;
  for (const Turn side : {Turn::kFirst, Turn::kSecond}) {
    Account& account = AccountOf(NameOf(record, side));
    for (const engine::ReviewedMove& move : review.moves) {
      if (move.mover != side || move.analysis.moves.size() == 1) continue;
      ++account.decisions;
      account.loss += move.loss();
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
  for (const auto& [player, decisions, loss, faults] : accounts_) {
    absl::StrAppendFormat(&text, "  %s: %.1f over %d", player,
                          1000 * loss / std::max(decisions, 1), decisions);
    for (size_t i = 0; i < faults.size(); ++i) {
      absl::StrAppend(&text, i == 0 ? "; " : ", ",
                      engine::kEquityFaults[i].name, " ", faults[i]);
    }
    text += '\n';
  }
  return absl::StrCat(text, "cube decisions are not judged (", doubles_,
                      doubles_ == 1 ? " double" : " doubles",
                      " in these games)\n");
}

std::string FormatMistakes(const Record& record, const engine::Review& review) {
  std::string text = DescribeRecord(record) + "\n";
  int number = 0;
  for (const engine::ReviewedMove& move : review.moves) {
    ++number;
    const engine::Fault* fault = move.fault();
    if (fault == nullptr) continue;
    absl::StrAppendFormat(
        &text, "%5d  %s  %s: %s%s  %s, %.3f worse than %s\n", number,
        move.analysis.position, NameOf(record, move.mover), move.played().name,
        fault->mark, fault->name, move.loss(), move.best().name);
  }
  return text + "\n";
}

}  // namespace spar::cli
