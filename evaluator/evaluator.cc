#include "evaluator/evaluator.h"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/sleep.h"
#include "base/status_macros.h"
#include "base/task_group.h"
#include "engine/network_player.h"
#include "evaluator/match.h"
#include "games/registry.h"
#include "net/model_file.h"
#include "proto/connection.h"
#include "rating/points.h"
#include "rating/sprt.h"

namespace spar {
namespace {

// Reports also renew the leases, and tell whether the match is still open.
constexpr absl::Duration kReportInterval = absl::Milliseconds(250);

// Pairs are played in rounds, each one batch of games on each thread. Longer
// rounds evaluate faster, and play on further past a verdict.
int PairsPerThread(const v1::GateConfig& gate) {
  return std::clamp(gate.max_pairs() / 8, 8, 256);
}

PointSums SumsOf(const v1::PointTotals& totals) {
  return {totals.pairs(), totals.sum(), totals.sum_of_squares()};
}

v1::Verdict VerdictOn(const v1::GateConfig& gate,
                      const v1::MatchTotals& totals) {
  if (!totals.open()) return v1::VERDICT_UNSPECIFIED;
  const Sprt test = {.elo0 = gate.elo0(),
                     .elo1 = gate.elo1(),
                     .alpha = gate.alpha(),
                     .beta = gate.beta(),
                     .max_pairs = gate.max_pairs()};
  const SprtVerdict verdict = totals.has_points()
                                  ? Judge(test, SumsOf(totals.points()))
                                  : Judge(test, totals.pairs());
  if (verdict == SprtVerdict::kUndecided) return v1::VERDICT_UNSPECIFIED;
  return verdict == SprtVerdict::kPass ? v1::VERDICT_PROMOTED
                                       : v1::VERDICT_REJECTED;
}

v1::PairResult ResultOf(const Game& game, const PairReport& pair) {
  v1::PairResult result;
  result.set_pair(pair.number);
  result.set_as_first(pair.games[0].half_points - 1);
  result.set_as_second(pair.games[1].half_points - 1);
  result.set_moves(pair.games[0].transcript.moves.size() +
                   pair.games[1].transcript.moves.size());
  if (game.for_points())
    result.set_points((pair.points() - pair.luck()) / pair.rounds());
  return result;
}

class Evaluator {
 public:
  Evaluator(const EvaluatorOptions& options, CoreBudget& budget)
      : options_(options),
        budget_(budget),
        learner_(options.learner, v1::ROLE_EVALUATOR, options.log) {}

  absl::Status Run(const std::stop_token& stop) {
    SPAR_ASSIGN_OR_RETURN(const v1::Config config, learner_.Join(stop));
    SPAR_ASSIGN_OR_RETURN(game_, MakeGame(config.game()));
    const int round = options_.threads * PairsPerThread(config.gate());
    while (!stop.stop_requested()) {
      SPAR_ASSIGN_OR_RETURN(const v1::LeasePairsReply lease,
                            learner_.LeasePairs(round, stop));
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
    std::erase_if(networks_, [&match](const auto& entry) {
      return entry.first != match.candidate().id() &&
             entry.first != match.opponent().id();
    });
    SPAR_ASSIGN_OR_RETURN(const auto candidate,
                          PlayerOf(match.candidate(), match.gate(), stop));
    SPAR_ASSIGN_OR_RETURN(const auto opponent,
                          PlayerOf(match.opponent(), match.gate(), stop));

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
                         const Player& candidate, const Player& opponent,
                         const std::stop_token& stop) {
    const int pairs = lease.pairs_size();
    const int threads = std::min(options_.threads, pairs);
    const MatchOptions options = {
        .seed = lease.match().seed(),
        .threads = threads,
        .parallel_games = 2 * ((pairs + threads - 1) / threads),
        .budget = &budget_,
        .priority = CoreBudget::Priority::kUrgent};
    int started = 0;
    const auto next_pair = [&]() -> std::optional<int64_t> {
      if (started == pairs) return std::nullopt;
      return lease.pairs(started++);
    };
    const auto on_pair = [this](const PairReport& pair) {
      const absl::MutexLock lock(mutex_);
      *unreported_.add_results() = ResultOf(*game_, pair);
    };
    return PlayMatch(*game_, candidate, opponent, options,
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
          "match %d: %s, with %.0f%% over %d games", match.id(),
          verdict == v1::VERDICT_PROMOTED ? "promoted" : "rejected",
          100 * EstimateElo(totals.pairs()).score, 2 * Total(totals.pairs())));
    }
    return reply.totals().open();
  }

  absl::StatusOr<std::unique_ptr<Player>> PlayerOf(
      const v1::ModelInfo& info, const v1::GateConfig& gate,
      const std::stop_token& stop) {
    std::shared_ptr<const Network>& network = networks_[info.id()];
    if (network == nullptr) {
      SPAR_ASSIGN_OR_RETURN(const auto file, learner_.FetchModel(info, stop));
      const CoreBudget::Lease core(budget_, CoreBudget::Priority::kUrgent);
      SPAR_ASSIGN_OR_RETURN(const Model model, ParseModel(file));
      SPAR_ASSIGN_OR_RETURN(
          network, LoadNetwork(model, game_->encoding(), options_.backend));
      learner_.SetBackend(
          absl::StrCat(network->backend_name(), " ", network->precision()));
    }
    return NewNetworkPlayer(absl::StrCat("step ", info.steps()), game_, network,
                            {.visits = gate.visits()});
  }

  const EvaluatorOptions& options_;
  CoreBudget& budget_;
  Connection learner_;
  std::shared_ptr<const Game> game_;
  std::map<uint64_t, std::shared_ptr<const Network>> networks_;
  absl::Mutex mutex_;
  v1::ReportPairsRequest unreported_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

absl::Status RunEvaluator(const EvaluatorOptions& options, CoreBudget& budget,
                          std::stop_token stop) {
  absl::Status status = Evaluator(options, budget).Run(stop);
  return absl::IsCancelled(status) ? absl::OkStatus() : status;
}

}  // namespace spar
