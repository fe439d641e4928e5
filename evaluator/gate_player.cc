#include "evaluator/gate_player.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/clock.h"
#include "base/status.h"
#include "base/task_group.h"
#include "evaluator/match/match.h"
#include "evaluator/pair_result.h"
#include "rating/points.h"
#include "rating/sprt.h"

namespace spar::evaluator {
namespace {

// Reports also renew the leases, and tell whether the match is still open.
constexpr absl::Duration kReportInterval = absl::Milliseconds(250);
// The moves of a match's first few pairs are reported, for people to look at.
constexpr int kPairsShown = 4;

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

class GatePlayer {
 public:
  GatePlayer(const Workplace& place, int threads,
             const std::function<void(std::string_view)>& log)
      : place_(place),
        threads_(threads),
        log_(log),
        networks_(place, CoreBudget::Priority::kUrgent, /*capacity=*/3) {}

  absl::Status Run(const v1::GateConfig& gate, const std::stop_token& stop) {
    const int round = threads_ * PairsPerThread(gate);
    while (!stop.stop_requested()) {
      SPAR_ASSIGN_OR_RETURN(const v1::LeasePairsReply lease,
                            place_.learner.LeasePairs(round, stop));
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
  absl::Status PlayRound(const v1::LeasePairsReply& lease,
                         const std::stop_token& stop) {
    const v1::Match& match = lease.match();
    const int visits = match.gate().visits();
    SPAR_ASSIGN_OR_RETURN(const auto candidate,
                          networks_.PlayerOf(match.candidate(), visits, stop));
    SPAR_ASSIGN_OR_RETURN(const auto opponent,
                          networks_.PlayerOf(match.opponent(), visits, stop));

    // Whichever task ends first ends the other.
    std::stop_source over;
    const Task play = [&](const std::stop_token& halt) {
      absl::Status status = PlayPairs(lease, *candidate, *opponent, halt);
      over.request_stop();
      return status;
    };
    const Task report = [&](const std::stop_token& halt) -> absl::Status {
      while (SleepFor(kReportInterval, halt)) {
        SPAR_ASSIGN_OR_RETURN(const bool open, Report(match, stop));
        if (!open) over.request_stop();
      }
      return absl::OkStatus();
    };
    const std::stop_callback forward(stop, [&over] { over.request_stop(); });
    SPAR_RETURN_IF_ERROR(RunTogether({play, report}, over.get_token()));
    return Report(match, stop).status();
  }

  absl::Status PlayPairs(const v1::LeasePairsReply& lease,
                         const engine::Player& candidate,
                         const engine::Player& opponent,
                         const std::stop_token& stop) {
    const int pairs = lease.pairs_size();
    const int threads = std::min(threads_, pairs);
    const MatchOptions options = {
        .seed = lease.match().seed(),
        .threads = threads,
        .parallel_games = 2 * ((pairs + threads - 1) / threads),
        .budget = &place_.budget,
        .priority = CoreBudget::Priority::kUrgent};
    int started = 0;
    const auto next_pair = [&]() -> std::optional<int64_t> {
      if (started == pairs) return std::nullopt;
      return lease.pairs(started++);
    };
    const auto on_pair = [this](const PairReport& pair) {
      v1::PairResult result = PairResultOf(*place_.game, pair);
      if (pair.number < kPairsShown) AddMoves(pair, result);
      const absl::MutexLock lock(mutex_);
      *unreported_.add_results() = std::move(result);
    };
    return PlayMatch(*place_.game, candidate, opponent, options,
                     {.next_pair = next_pair, .on_pair = on_pair}, stop);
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
                          place_.learner.ReportPairs(std::move(request), stop));
    return CloseIfDecided(match, reply.totals(), stop);
  }

  // Returns whether the match is still open.
  absl::StatusOr<bool> CloseIfDecided(const v1::Match& match,
                                      const v1::MatchTotals& totals,
                                      const std::stop_token& stop) {
    const v1::Verdict verdict = VerdictOn(match.gate(), totals);
    if (verdict == v1::VERDICT_UNSPECIFIED) return totals.open();
    SPAR_ASSIGN_OR_RETURN(
        const v1::SendVerdictReply reply,
        place_.learner.SendVerdict(match.id(), verdict, stop));
    if (reply.accepted()) {
      log_(absl::StrFormat(
          "match %d: %s, with %.1f%% over %d games", match.id(),
          verdict == v1::VERDICT_PROMOTED ? "promoted" : "rejected",
          100 * rating::EstimateElo(totals.pairs()).score,
          2 * rating::Total(totals.pairs())));
    }
    return reply.totals().open();
  }

  const Workplace& place_;
  const int threads_;
  const std::function<void(std::string_view)>& log_;
  FetchedNetworks networks_;
  absl::Mutex mutex_;
  v1::ReportPairsRequest unreported_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

int PairsPerThread(const v1::GateConfig& gate) {
  return std::clamp(gate.max_pairs() / 8, 8, 256);
}

absl::Status PlayGateMatches(const Workplace& place, const v1::GateConfig& gate,
                             int threads,
                             const std::function<void(std::string_view)>& log,
                             const std::stop_token& stop) {
  return GatePlayer(place, threads, log).Run(gate, stop);
}

}  // namespace spar::evaluator
