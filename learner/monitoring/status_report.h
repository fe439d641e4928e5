#ifndef SPAR_LEARNER_MONITORING_STATUS_REPORT_H_
#define SPAR_LEARNER_MONITORING_STATUS_REPORT_H_

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "nlohmann/json_fwd.hpp"
#include "proto/service.pb.h"

// A RunStatus in the forms that the terminal, the page and the metrics share.

namespace spar::learner {

// As docs/commands.md describes `spar status --json`.
nlohmann::ordered_json StatusJson(const v1::RunStatus& status);
// As a point of its curve. The standing is left out if there is none.
nlohmann::ordered_json NetworkJson(const v1::CandidateStatus& network);

// "actors", "training" or "evaluators".
std::string LimitName(v1::Balance::Limit limit);
// By those names.
std::map<std::string, double> IdleShares(const v1::Balance& balance);
// As "limited by actors: ...", with the advice.
std::string FormatLimit(const v1::Balance& balance);
// If a live run's positions get under half of their samples.
std::optional<std::string> ReuseWarning(const v1::RunStatus& status);

// What keeps a run from advancing, since when, and the way out.
std::string FormatStall(const v1::Stall& stall);
std::string FormatShortage(const v1::Stall& shortage);
// Those lines for all that the status has.
std::vector<std::string> StallWarnings(const v1::RunStatus& status);
// As "no actors".
std::string ShortageName(v1::Stall::Cause cause);

// As "4:05" or "26:04:05".
std::string FormatClock(double seconds);

std::string RoleName(v1::Role role);
int CountWorkers(const v1::RunStatus& status, v1::Role role);

// The losses by head, without heads that the game lacks or that have not been
// trained yet.
std::map<std::string, float> NamedLosses(const v1::MeanLosses& losses);

// Of self-play and training together.
double FlopsOf(const v1::RunStatus& status);

// Whether the run still gains: "improving", "level", "weaker" or "unclear".
std::string_view TrendVerdict(const v1::Trend& trend);
// As "still improving: +212 ± 85 Elo over the last half of the run".
std::string FormatTrend(const v1::RunStatus& status);
// As "+412 ± 80", with "or more" after a sweep.
std::string FormatGap(const v1::EloGap& gap);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_MONITORING_STATUS_REPORT_H_
