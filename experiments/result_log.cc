#include "experiments/result_log.h"

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/output_file.h"
#include "base/plain_text.h"
#include "base/status.h"
#include "nlohmann/json.hpp"

namespace spar::experiments {
namespace {

constexpr std::string_view kLineStart = R"({"spar_compare":)";
constexpr int kResultsVersion = 1;

}  // namespace

absl::StatusOr<ResultLog> ResultLog::Open(const Path& path, int visits) {
  SPAR_RETURN_IF_ERROR(CheckOutputPath(path));
  ResultLog log(path, visits);
  const absl::StatusOr<std::string> saved = ReadFile(path, int64_t{1} << 30);
  if (absl::IsNotFound(saved.status())) return log;
  SPAR_RETURN_IF_ERROR(saved.status());
  const std::string text = PlainText(*saved);
  int number = 0;
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    // A power cut can leave zeros.
    const absl::Status read = log.Read(line.substr(0, line.find('\0')));
    if (read.ok()) continue;
    return BadInput(path.string(), ":", number, ": ", read.message(),
                    "; give --results another file");
  }
  return log;
}

absl::Status ResultLog::Read(std::string_view line) {
  const auto json =
      nlohmann::json::parse(line, nullptr, /*allow_exceptions=*/false);
  const bool ours =
      line.starts_with(kLineStart) || kLineStart.starts_with(line);
  if (ours && json.is_discarded()) return absl::OkStatus();  // It was torn.
  try {
    if (json.at("spar_compare") != kResultsVersion)
      return BadInput("this is from a later release of Spar");
    std::vector<PairOutcome> pairs;
    for (const nlohmann::json& pair : json.at("pairs"))
      pairs.push_back({pair.at(0), pair.at(1)});
    if (json.at("visits") == visits_)
      Count(json.at("player"), json.at("opponent"), pairs);
    return absl::OkStatus();
  } catch (const nlohmann::json::exception&) {
    return BadInput("this is no result of `spar compare`");
  }
}

absl::Status ResultLog::Add(const std::string& player,
                            const std::string& opponent,
                            std::span<const PairOutcome> pairs) {
  nlohmann::ordered_json line = {{"spar_compare", kResultsVersion},
                                 {"visits", visits_},
                                 {"player", player},
                                 {"opponent", opponent}};
  for (const auto& [points, fingerprint] : pairs)
    line["pairs"].push_back({points, fingerprint});
  // The line end comes first, as the last line may be torn.
  if (!(std::ofstream(path_, std::ios::app)
        << absl::StrCat("\n", line.dump()) << std::flush))
    return absl::ErrnoToStatus(errno, "cannot write " + path_.string());
  Count(player, opponent, pairs);
  return absl::OkStatus();
}

void ResultLog::Count(const std::string& player, const std::string& opponent,
                      std::span<const PairOutcome> pairs) {
  Tally& tally = tallies_[{player, opponent}];
  tally.played += std::ssize(pairs);
  for (const auto& [points, fingerprint] : pairs) {
    if (fingerprint == 0 || tally.fingerprints.insert(fingerprint).second)
      tally.points.Add(points);
  }
}

int64_t ResultLog::PairsPlayed(const std::string& one,
                               const std::string& other) const {
  const auto tally = tallies_.find(std::minmax(one, other));
  return tally == tallies_.end() ? 0 : tally->second.played;
}

std::vector<rating::HeadToHead> ResultLog::Pairings(
    std::span<const std::string> players) const {
  const auto place = [players](const std::string& id) {
    return static_cast<int>(std::ranges::find(players, id) - players.begin());
  };
  std::vector<rating::HeadToHead> pairings;
  for (const auto& [ids, tally] : tallies_) {
    const rating::HeadToHead met = {place(ids.first), place(ids.second),
                                    tally.points};
    if (std::max(met.player, met.opponent) < std::ssize(players))
      pairings.push_back(met);
  }
  return pairings;
}

}  // namespace spar::experiments
