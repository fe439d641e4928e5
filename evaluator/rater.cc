#include "evaluator/rater.h"

#include <algorithm>
#include <ctime>
#include <memory>
#include <optional>
#include <thread>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/clock.h"
#include "base/status.h"
#include "configs/anchor_name.h"
#include "evaluator/match/match.h"
#include "evaluator/pair_result.h"
#include "net/backends/gpu.h"
#include "rpc/transport.h"

namespace spar::evaluator {
namespace {

constexpr absl::Duration kIdleRest = absl::Milliseconds(500);
constexpr absl::Duration kRestAfterRefusal = absl::Minutes(1);
constexpr int kNetworksKept = 4;
constexpr int kMostGamesAtOnce = 64;
// A pair against an anchor from the command line may take so many times as long
// as one against a built-in anchor,
constexpr int kOwnAnchorFactor = 90;
// and any may take so many times as long as a pair between networks.
constexpr int kNetworkPairFactor = 10;

double SecondsOn(clockid_t clock) {
  timespec time = {};
  clock_gettime(clock, &time);
  return absl::ToDoubleSeconds(absl::DurationFromTimespec(time));
}

class Stopwatch {
 public:
  explicit Stopwatch(clockid_t clock) : clock_(clock) {}
  double seconds() const { return SecondsOn(clock_) - start_; }

 private:
  clockid_t clock_;
  double start_ = SecondsOn(clock_);
};

void AddPair(const Game& game, const PairReport& pair,
             v1::ReportBoutRequest& report) {
  bool sound = true;
  for (const GameReport& each : pair.games) {
    if (!each.transcript.forfeited) continue;
    sound = false;
    report.set_forfeits(report.forfeits() + 1);
    report.set_failure(
        rpc::Printable("a forfeit: " + each.forfeit_cause, rpc::kFailureBytes));
  }
  if (sound) *report.add_results() = PairResultOf(game, pair);
}

class Rater {
 public:
  Rater(const Workplace& place, const Anchors& anchors,
        absl::Duration baseline_pair_time)
      : place_(place),
        anchors_(anchors),
        baseline_pair_time_(baseline_pair_time),
        networks_(place, CoreBudget::Priority::kBackground, kNetworksKept) {}

  // Plays the next bout if there is one. Returns its cost in seconds.
  absl::StatusOr<std::optional<double>> PlayNext(const std::stop_token& stop) {
    SPAR_ASSIGN_OR_RETURN(const v1::LeaseBoutReply lease,
                          place_.learner.LeaseBout(stop));
    if (!lease.has_bout()) return std::nullopt;
    const Stopwatch own_time(CLOCK_THREAD_CPUTIME_ID);
    const Stopwatch wall_time(CLOCK_MONOTONIC);
    v1::ReportBoutRequest report;
    report.set_bout_id(lease.bout().id());
    const absl::StatusOr<Work> work = PlayInTime(lease.bout(), report, stop);
    if (stop.stop_requested()) return absl::CancelledError("stopped");
    if (net::IsGpuFailure(work.status())) return work.status();
    // The message may hold any bytes, which a Protobuf string may not.
    if (!work.ok())
      report.set_failure(
          rpc::Printable(work.status().message(), rpc::kFailureBytes));

    // The wait for a program that hung is not counted as work.
    const bool elsewhere =
        report.failure().empty() && *work == Work::kElsewhere;
    const double cost = (elsewhere ? wall_time : own_time).seconds();
    report.set_seconds(cost);
    if (work.ok() && lease.bout().has_network() && report.results_size() > 0)
      network_pair_time_ = absl::Seconds(cost) / report.results_size();
    // An outside engine reads its files afresh for each bout.
    if (lease.bout().has_anchor() &&
        !configs::IsBuiltInAnchor(lease.bout().anchor()))
      anchors_.Announce(place_.learner);
    SPAR_RETURN_IF_ERROR(place_.learner.ReportBout(std::move(report), stop));
    // The learner rests an anchor that overran. Other bouts need not wait too.
    return absl::IsDeadlineExceeded(work.status()) ? 0 : cost;
  }

 private:
  // Where a bout's work is done.
  enum class Work : uint8_t { kInThisThread, kElsewhere };

  absl::StatusOr<Anchor> OpponentIn(const v1::Bout& bout,
                                    const std::stop_token& stop) {
    if (bout.has_anchor()) return anchors_.Find(bout.anchor());
    SPAR_ASSIGN_OR_RETURN(
        auto network, networks_.PlayerOf(bout.network(), bout.visits(), stop));
    return Anchor{std::move(network)};
  }

  absl::Duration TimeLimitOf(const v1::Bout& bout) const {
    if (!bout.has_anchor()) return absl::InfiniteDuration();
    const int factor =
        configs::IsBuiltInAnchor(bout.anchor()) ? 1 : kOwnAnchorFactor;
    return bout.pairs() * std::max(factor * baseline_pair_time_,
                                   kNetworkPairFactor * network_pair_time_);
  }

  absl::StatusOr<Work> PlayInTime(const v1::Bout& bout,
                                  v1::ReportBoutRequest& report,
                                  const std::stop_token& stop) {
    const absl::Duration limit = TimeLimitOf(bout);
    std::stop_source halt;
    const std::stop_callback relay(stop, [&halt] { halt.request_stop(); });
    const std::jthread timer([&](const std::stop_token& done) {
      if (SleepFor(limit, done)) halt.request_stop();
    });
    absl::StatusOr<Work> work = Play(bout, report, halt.get_token());
    if (!halt.stop_requested()) return work;
    report.clear_results();  // The pairs that ended first are no fair sample.
    return absl::DeadlineExceededError(
        absl::StrFormat("it is too slow: its bout was stopped after %.0f s",
                        absl::ToDoubleSeconds(limit)));
  }

  absl::StatusOr<Work> Play(const v1::Bout& bout, v1::ReportBoutRequest& report,
                            const std::stop_token& stop) {
    SPAR_ASSIGN_OR_RETURN(const auto opponent, OpponentIn(bout, stop));
    SPAR_ASSIGN_OR_RETURN(
        const auto player,
        networks_.PlayerOf(bout.player(), bout.visits(), stop));
    MatchOptions options;
    options.seed = bout.id();
    options.parallel_games = kMostGamesAtOnce;
    // A weak network would take its own dead stones for living.
    options.players_judge = false;
    options.adjudicator = opponent.judge.get();
    options.priority = CoreBudget::Priority::kBackground;
    // An anchor may think for long, or hang, so it must not hold a core that
    // the gate or training is waiting for.
    options.budget = bout.has_anchor() ? nullptr : &place_.budget;

    int64_t started = 0;
    MatchCallbacks callbacks;
    callbacks.next_pair = [&]() -> std::optional<int64_t> {
      if (started == bout.pairs() || report.forfeits() > 0) return std::nullopt;
      return started++;
    };
    callbacks.on_pair = [&](const PairReport& pair) {
      AddPair(*place_.game, pair, report);
    };
    SPAR_RETURN_IF_ERROR(PlayMatch(*place_.game, *player, *opponent.player,
                                   options, callbacks, stop));
    return opponent.player->needs_own_core() || networks_.asynchronous()
               ? Work::kElsewhere
               : Work::kInThisThread;
  }

  const Workplace& place_;
  const Anchors& anchors_;
  const absl::Duration baseline_pair_time_;
  absl::Duration network_pair_time_;  // In the last bout between networks.
  FetchedNetworks networks_;
};

}  // namespace

absl::Status RunRater(const Workplace& place, const Anchors& anchors,
                      double share, const std::stop_token& stop,
                      absl::Duration baseline_pair_time) {
  Rater rater(place, anchors, baseline_pair_time);
  const Stopwatch age(CLOCK_MONOTONIC);
  double spent = 0;
  for (absl::Duration rest; SleepFor(rest, stop);) {
    const auto cost = rater.PlayNext(stop);
    // A learner that is older than rating games may yet be replaced. If it is
    // the wrong learner altogether, the gate's calls find that out.
    if (absl::IsFailedPrecondition(cost.status())) {
      rest = kRestAfterRefusal;
      continue;
    }
    SPAR_RETURN_IF_ERROR(cost.status());
    spent += cost->value_or(0);
    rest = *cost ? absl::Seconds((spent / share) - age.seconds()) : kIdleRest;
  }
  return absl::OkStatus();
}

}  // namespace spar::evaluator
