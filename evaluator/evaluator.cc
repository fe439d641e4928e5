#include "evaluator/evaluator.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/synchronization/mutex.h"
#include "base/status.h"
#include "base/task_group.h"
#include "configs/anchor_name.h"
#include "evaluator/match_worker.h"
#include "games/endgame_tables.h"
#include "games/registry.h"
#include "net/backends/gpu.h"
#include "net/backends/select/probing.h"
#include "rating/points.h"
#include "rating/sprt.h"
#include "rpc/transport.h"

namespace spar::evaluator {
namespace {

// Reports also renew the leases, and tell whether the match is still open.
constexpr absl::Duration kReportInterval = absl::Milliseconds(250);
// The moves of a match's first few pairs are reported, for people to look at.
constexpr int kPairsShown = 4;

// Pairs are played in rounds, each one batch of games on each thread. Longer
// rounds evaluate faster, and play on further past a verdict.
int PairsPerThread(const v1::GateConfig& gate) {
  return std::clamp(gate.max_pairs() / 8, 8, 256);
}

rating::PointSums SumsOf(const v1::PointTotals& totals) {
  return {totals.pairs(), totals.sum(), totals.sum_of_squares()};
}

v1::Verdict VerdictOn(const v1::GateConfig& gate,
                      const v1::MatchTotals& totals) {
  if (!totals.open()) return v1::VERDICT_UNSPECIFIED;
  const rating::Sprt test = {.elo0 = gate.elo0(),
                             .elo1 = gate.elo1(),
                             .alpha = gate.alpha(),
                             .beta = gate.beta(),
                             .max_pairs = gate.max_pairs()};
  const rating::SprtVerdict verdict =
      totals.has_points() ? rating::Judge(test, SumsOf(totals.points()))
                          : rating::Judge(test, totals.pairs());
  if (verdict == rating::SprtVerdict::kUndecided)
    return v1::VERDICT_UNSPECIFIED;
  return verdict == rating::SprtVerdict::kPass ? v1::VERDICT_PROMOTED
                                               : v1::VERDICT_REJECTED;
}

void AddMoves(const PairReport& pair, v1::PairResult& result) {
  for (const Move move : pair.games[0].transcript.moves)
    result.add_first_moves(move);
  for (const Move move : pair.games[1].transcript.moves)
    result.add_second_moves(move);
}

// Without its anchor, if it has one.
Assignment AssignmentOf(const v1::Bout& bout, const MatchOptions& options) {
  Assignment assignment = {.player = bout.player(),
                           .opponent = bout.network(),
                           .visits = static_cast<int>(bout.visits()),
                           .pairs = {},
                           .options = options};
  assignment.options.seed = bout.id();
  for (uint32_t i = 0; i < bout.pairs(); ++i) assignment.pairs.push_back(i);
  return assignment;
}

// Plays the gate's matches and a run's closing bouts, as urgent work on all the
// evaluator's threads.
class GateClient {
 public:
  GateClient(const RunContext& run, const EvaluatorOptions& options)
      : learner_(run.learner),
        options_(options),
        worker_(run, CoreBudget::Priority::kUrgent, /*networks_kept=*/3) {}

  absl::Status Run(const v1::GateConfig& gate, const std::stop_token& stop) {
    const int round = options_.threads * PairsPerThread(gate);
    while (!stop.stop_requested()) {
      SPAR_ASSIGN_OR_RETURN(const v1::LeasePairsReply lease,
                            learner_.LeasePairs(round, stop));
      if (lease.has_closing_bout())
        SPAR_RETURN_IF_ERROR(PlayClosingBout(lease.closing_bout(), stop));
      if (!lease.has_match()) continue;
      absl::Status status =
          lease.pairs().empty()
              ? CloseIfDecided(lease.match(), lease.totals(), stop).status()
              : PlayRound(lease, stop);
      // A model is gone only if its match is too.
      if (!status.ok() && !absl::IsNotFound(status)) return status;
    }
    return absl::OkStatus();
  }

 private:
  absl::Status PlayClosingBout(const v1::Bout& bout,
                               const std::stop_token& stop) {
    const absl::Time start = SteadyNow();
    v1::ReportBoutRequest report;
    report.set_bout_id(bout.id());
    const auto keep = [&report](const PairReport&, v1::PairResult result) {
      *report.add_results() = std::move(result);
      return true;
    };
    const Task no_watch = [](const std::stop_token& over) {
      SleepFor(absl::InfiniteDuration(), over);
      return absl::OkStatus();
    };
    const absl::Status played =
        worker_.Play(AssignmentOf(bout, {.threads = options_.threads}), keep,
                     no_watch, stop);
    if (absl::IsNotFound(played) || stop.stop_requested())
      return absl::OkStatus();
    SPAR_RETURN_IF_ERROR(played);
    report.set_seconds(options_.threads *
                       absl::ToDoubleSeconds(SteadyNow() - start));
    return learner_.ReportBout(std::move(report), stop);
  }

  absl::Status PlayRound(const v1::LeasePairsReply& lease,
                         const std::stop_token& stop) {
    const v1::Match& match = lease.match();
    const int pairs = lease.pairs_size();
    const int threads = std::min(options_.threads, pairs);
    const Assignment assignment = {
        .player = match.candidate(),
        .opponent = match.opponent(),
        .visits = match.gate().visits(),
        .pairs = {lease.pairs().begin(), lease.pairs().end()},
        .options = {.seed = match.seed(),
                    .threads = threads,
                    .parallel_games = 2 * ((pairs + threads - 1) / threads)}};
    const auto keep = [this](const PairReport& pair, v1::PairResult result) {
      if (pair.number < kPairsShown) AddMoves(pair, result);
      const absl::MutexLock lock(mutex_);
      *unreported_.add_results() = std::move(result);
      return true;
    };
    const Task report = [&](const std::stop_token& over) -> absl::Status {
      for (bool open = true; open && options_.sleep(kReportInterval, over);) {
        SPAR_ASSIGN_OR_RETURN(open, Report(match, stop));
      }
      return absl::OkStatus();
    };
    SPAR_RETURN_IF_ERROR(worker_.Play(assignment, keep, report, stop));
    return Report(match, stop).status();
  }

  // Returns whether the match is still open.
  absl::StatusOr<bool> Report(const v1::Match& match,
                              const std::stop_token& stop) {
    v1::ReportPairsRequest request;
    {
      const absl::MutexLock lock(mutex_);
      request.Swap(&unreported_);
    }
    request.set_match_id(match.id());
    SPAR_ASSIGN_OR_RETURN(const v1::ReportPairsReply reply,
                          learner_.ReportPairs(std::move(request), stop));
    return CloseIfDecided(match, reply.totals(), stop);
  }

  // Returns whether the match is still open.
  absl::StatusOr<bool> CloseIfDecided(const v1::Match& match,
                                      const v1::MatchTotals& totals,
                                      const std::stop_token& stop) {
    const v1::Verdict verdict = VerdictOn(match.gate(), totals);
    if (verdict == v1::VERDICT_UNSPECIFIED) return totals.open();
    SPAR_ASSIGN_OR_RETURN(const v1::SendVerdictReply reply,
                          learner_.SendVerdict(match.id(), verdict, stop));
    if (reply.accepted()) {
      options_.log(absl::StrFormat(
          "match %d: %s, with %.1f%% over %d games", match.id(),
          verdict == v1::VERDICT_PROMOTED ? "promoted" : "rejected",
          100 * rating::EstimateElo(totals.pairs()).score,
          2 * rating::Total(totals.pairs())));
    }
    return reply.totals().open();
  }

  rpc::Connection& learner_;
  const EvaluatorOptions& options_;
  MatchWorker worker_;
  absl::Mutex mutex_;
  v1::ReportPairsRequest unreported_ ABSL_GUARDED_BY(mutex_);
};

constexpr absl::Duration kIdleRest = absl::Milliseconds(500);
constexpr int kMostGamesAtOnce = 64;
// How long a bout may take for each pair, against a built-in anchor and against
// one from the command line.
constexpr absl::Duration kBaselinePairTime = absl::Seconds(20);
constexpr absl::Duration kOwnAnchorPairTime = absl::Minutes(30);
// Either may take so many times as long as a pair between networks.
constexpr int kNetworkPairFactor = 10;

// Where a bout's work is done.
enum class Work : uint8_t { kInThisThread, kElsewhere };

// The cause may hold any bytes, which a Protobuf string may not.
void SetFailure(std::string_view cause, v1::ReportBoutRequest& report) {
  report.set_failure(rpc::Printable(cause, rpc::kFailureBytes));
}

// Returns whether the pair has any.
bool AddForfeits(const PairReport& pair, v1::ReportBoutRequest& report) {
  const auto before = report.forfeits();
  for (const GameReport& game : pair.games) {
    if (!game.transcript.forfeited) continue;
    report.set_forfeits(report.forfeits() + 1);
    SetFailure("a forfeit: " + game.forfeit_cause, report);
  }
  return report.forfeits() > before;
}

// Plays the learner's rating bouts, as background work on one thread. A bout
// that fails is reported to the learner, and is no error.
class RatingClient {
 public:
  RatingClient(const RunContext& run, const EvaluatorOptions& options,
               const Anchors& anchors)
      : learner_(run.learner),
        options_(options),
        anchors_(anchors),
        worker_(run, CoreBudget::Priority::kBackground, /*networks_kept=*/4) {}

  // Rests between bouts, so as to use no more than `share` of one core.
  absl::Status Run(double share, const std::stop_token& stop) {
    const absl::Time start = SteadyNow();
    absl::Duration spent;
    for (absl::Duration rest; options_.sleep(rest, stop);) {
      SPAR_ASSIGN_OR_RETURN(const v1::LeaseBoutReply lease,
                            learner_.LeaseBout(stop));
      rest = kIdleRest;
      if (!lease.has_bout()) continue;
      SPAR_ASSIGN_OR_RETURN(const absl::Duration cost,
                            PlayAndReport(lease.bout(), stop));
      spent += cost;
      rest = (spent / share) - (SteadyNow() - start);
    }
    return absl::OkStatus();
  }

 private:
  // Returns the time that counts against the share.
  absl::StatusOr<absl::Duration> PlayAndReport(const v1::Bout& bout,
                                               const std::stop_token& stop) {
    const absl::Time start = SteadyNow();
    const double thread_start = net::ThreadSeconds();
    v1::ReportBoutRequest report;
    report.set_bout_id(bout.id());
    const absl::StatusOr<Work> work = Play(bout, report, stop);
    if (stop.stop_requested()) return absl::CancelledError("stopped");
    if (net::IsGpuFailure(work.status())) return work.status();
    if (!work.ok()) SetFailure(work.status().message(), report);

    // The wait for a program that hung is not counted as work.
    const absl::Duration cost =
        report.failure().empty() && *work == Work::kElsewhere
            ? SteadyNow() - start
            : absl::Seconds(net::ThreadSeconds() - thread_start);
    report.set_seconds(absl::ToDoubleSeconds(cost));
    if (work.ok() && bout.has_network() && report.results_size() > 0)
      network_pair_time_ = cost / report.results_size();
    // An outside engine reads its files afresh for each bout.
    if (bout.has_anchor() && !configs::IsBuiltInAnchor(bout.anchor()))
      anchors_.Announce(learner_);
    SPAR_RETURN_IF_ERROR(learner_.ReportBout(std::move(report), stop));
    // The learner rests an anchor that overran. Other bouts need not wait too.
    return absl::IsDeadlineExceeded(work.status()) ? absl::ZeroDuration()
                                                   : cost;
  }

  absl::StatusOr<Work> Play(const v1::Bout& bout, v1::ReportBoutRequest& report,
                            const std::stop_token& stop) {
    // A weak network would take its own dead stones for living.
    Assignment assignment = AssignmentOf(
        bout, {.parallel_games = kMostGamesAtOnce, .players_judge = false});
    std::optional<Anchor>& anchor = assignment.anchor;
    if (bout.has_anchor()) {
      SPAR_ASSIGN_OR_RETURN(anchor, anchors_.Find(bout.anchor()));
    }
    const auto keep = [&report](const PairReport& pair, v1::PairResult result) {
      if (!AddForfeits(pair, report)) *report.add_results() = std::move(result);
      return report.forfeits() == 0;
    };
    const absl::Duration limit = TimeLimitOf(bout);
    bool overran = false;
    const Task timer = [&](const std::stop_token& over) {
      overran = options_.sleep(limit, over);
      return absl::OkStatus();
    };
    const absl::Status played = worker_.Play(assignment, keep, timer, stop);
    if (overran) {
      report.clear_results();  // The pairs that ended first are no fair sample.
      return absl::DeadlineExceededError(
          absl::StrFormat("it is too slow: its bout was stopped after %.0f s",
                          absl::ToDoubleSeconds(limit)));
    }
    SPAR_RETURN_IF_ERROR(played);
    return (anchor && anchor->player->needs_own_core()) ||
                   worker_.asynchronous()
               ? Work::kElsewhere
               : Work::kInThisThread;
  }

  absl::Duration TimeLimitOf(const v1::Bout& bout) const {
    if (!bout.has_anchor()) return absl::InfiniteDuration();
    return bout.pairs() * std::max(configs::IsBuiltInAnchor(bout.anchor())
                                       ? kBaselinePairTime
                                       : kOwnAnchorPairTime,
                                   kNetworkPairFactor * network_pair_time_);
  }

  rpc::Connection& learner_;
  const EvaluatorOptions& options_;
  const Anchors& anchors_;
  MatchWorker worker_;
  absl::Duration network_pair_time_;  // In the last bout between networks.
};

void WarnOfIdleAnchors(const EvaluatorOptions& options,
                       const v1::RatingConfig& rating) {
  for (const auto& [name, make] : options.anchors) {
    if (std::ranges::count(rating.anchors(), name) > 0) continue;
    options.log(absl::StrCat("--anchor ", name,
                             " has no games until the learner's config lists "
                             "it in rating.anchors"));
  }
}

absl::Status JoinAndPlay(const EvaluatorOptions& options, CoreBudget& budget,
                         const std::stop_token& stop) {
  rpc::Connection learner(options.learner, v1::ROLE_EVALUATOR, options.log,
                          options.credentials, options.counts);
  SPAR_ASSIGN_OR_RETURN(const v1::Config config, learner.Join(stop));
  SPAR_ASSIGN_OR_RETURN(const auto game, MakeGame(config.game()));
  OpenEndgameTables(*game, options.log, stop);
  SPAR_ASSIGN_OR_RETURN(const Anchors anchors,
                        Anchors::Make(options.anchors, game));
  anchors.Announce(learner);
  WarnOfIdleAnchors(options, config.rating());

  RunContext run = {learner, budget, game, options.backend};
  // The two sides of a pair's games are in different batches.
  run.backend.workload = {options.threads, PairsPerThread(config.gate())};
  std::vector<Task> tasks = {[&](const std::stop_token& halt) {
    return GateClient(run, options).Run(config.gate(), halt);
  }};
  const double share =
      options.spare_share.value_or(config.rating().compute_share());
  const double cores = share > 0 ? std::min(share, 1.0) * options.threads : 0;
  const int raters = static_cast<int>(std::ceil(cores));
  tasks.insert(tasks.end(), raters, [&](const std::stop_token& halt) {
    return RatingClient(run, options, anchors).Run(cores / raters, halt);
  });
  return RunTogether(tasks, stop);
}

}  // namespace

absl::Status RunEvaluator(const EvaluatorOptions& options, CoreBudget& budget,
                          std::stop_token stop) {
  absl::Status status = JoinAndPlay(options, budget, stop);
  return absl::IsCancelled(status) ? absl::OkStatus() : status;
}

}  // namespace spar::evaluator
