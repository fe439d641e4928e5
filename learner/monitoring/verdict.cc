#include "learner/monitoring/verdict.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "configs/role_costs.h"
#include "games/board_view.h"
#include "learner/monitoring/status_report.h"

namespace spar::learner {
namespace {

// Within this factor of each other, the roles are in balance.
constexpr double kTolerance = 1.15;
// A match is overdue after so many times the least wait between candidates.
constexpr double kOverdue = 4;
constexpr double kLeastOverdueSeconds = 60;
constexpr double kNoticeableWait = 0.25;
constexpr double kMostly = 0.5;

using Verdict = std::pair<v1::Balance::Limit, std::string>;

struct Share {
  int processes;
  std::string role;
  int most = std::numeric_limits<int>::max();
};

// As "add 3 trainers, or take away 2 actors", where the spare role does
// `excess` times the work that the scarce one keeps up with.
std::string Remedy(double excess, const Share& scarce, const Share& spare) {
  const double wanted =
      std::max(std::round(scarce.processes * (excess - 1)), 1.0);
  const double more = std::min<double>(wanted, scarce.most - scarce.processes);
  const double fewer = std::floor(spare.processes * (1 - (1 / excess)));
  std::string text =
      more > 0
          ? absl::StrCat("add ", Counted(more, scarce.role, scarce.role + "s"))
          : "more trainers would make the batch too large";
  if (fewer > 0) {
    absl::StrAppend(&text, more > 0 ? ", or" : ", so", " take away ",
                    Counted(fewer, spare.role, spare.role + "s"));
  }
  return text;
}

std::string AdviceForTraining(const v1::Config& config,
                              const v1::RunStatus& status) {
  const v1::Balance& balance = status.balance();
  std::string text = absl::StrFormat(
      "self-play could supply %.1f times the games that training can use; %s",
      balance.supply(),
      Remedy(balance.supply(),
             {status.training_processes(), "trainer",
              configs::kLargestBatch / config.training().batch_size()},
             {CountWorkers(status, v1::ROLE_ACTOR), "actor"}));
  if (const int usual = config.self_play().simulations();
      balance.simulations() > usual) {
    absl::StrAppendFormat(
        &text, "; meanwhile searches have %d simulations, and not %d",
        balance.simulations(), usual);
  }
  if (balance.trainers_awaited() > kNoticeableWait) {
    absl::StrAppendFormat(
        &text,
        "; %.0f%% of the time goes in waiting for the slowest "
        "trainer or the network",
        100 * balance.trainers_awaited());
  }
  return text;
}

std::string AdviceForActors(const v1::RunStatus& status) {
  const double supply = status.balance().supply();
  if (supply == 0) {
    return status.balance().training_idle() > kMostly
               ? "training waits for games; add actors"
               : "every run starts so, and it is too early to tell more";
  }
  if (supply * kTolerance > 1)
    return "self-play and training are in balance; add to both alike";
  return absl::StrFormat(
      "self-play supplies %.0f%% of the games that training could use; %s",
      100 * supply,
      Remedy(1 / supply, {CountWorkers(status, v1::ROLE_ACTOR), "actor"},
             {status.training_processes(), "trainer"}));
}

// For how long the last candidate has been at the gate, or 0.
double SecondsAtTheGate(const v1::RunStatus& status) {
  double since = status.seconds();
  for (auto last = status.history().rbegin();
       last != status.history().rend() &&
       (last->verdict() == v1::VERDICT_UNSPECIFIED ||
        last->verdict() == v1::VERDICT_SKIPPED);
       ++last)
    since = last->seconds();
  return status.seconds() - since;
}

Verdict Judge(const v1::Config& config, const v1::RunStatus& status) {
  if (status.paused()) return {v1::Balance::TRAINING, "it is paused"};
  if (status.borrowing())
    return {v1::Balance::TRAINING, "the games are stored ones; add trainers"};
  if (CountWorkers(status, v1::ROLE_ACTOR) == 0 && !status.trained())
    return {v1::Balance::ACTORS, "there are none; add one with `spar actor`"};
  if (status.balance().supply() > kTolerance)
    return {v1::Balance::TRAINING, AdviceForTraining(config, status)};
  if (status.balance().actors_idle() > kMostly)
    return {v1::Balance::TRAINING,
            "actors rest until it catches up; add trainers"};
  if (const double waited = SecondsAtTheGate(status);
      waited >
      std::max(kOverdue * config.gate().min_seconds(), kLeastOverdueSeconds)) {
    return {v1::Balance::EVALUATORS,
            absl::StrCat("no candidate has had a verdict for ",
                         FormatClock(waited), "; add an evaluator")};
  }
  return {v1::Balance::ACTORS, AdviceForActors(status)};
}

}  // namespace

void DescribeLimit(const v1::Config& config, v1::RunStatus& status) {
  auto [limit, advice] = Judge(config, status);
  status.mutable_balance()->set_limited_by(limit);
  status.mutable_balance()->set_advice(std::move(advice));
}

}  // namespace spar::learner
