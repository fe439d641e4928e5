#include "actor/actor.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <memory>
#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "actor/outbox.h"
#include "base/clock.h"
#include "base/status.h"
#include "base/task_group.h"
#include "games/endgame_tables.h"
#include "games/registry.h"
#include "net/model/model_file.h"
#include "rpc/connection.h"
#include "search/self_play.h"

namespace spar::actor {
namespace {

constexpr int64_t kBatchBytes = 1 << 20;
constexpr absl::Duration kSendInterval = absl::Milliseconds(200);
constexpr absl::Duration kRestSlice = absl::Milliseconds(20);
// The largest number that Protobuf writes in two bytes.
constexpr float kFullWeight = 16383;

// What the learner wants the actor to play with.
struct Assignment {
  uint64_t model = 0;
  std::shared_ptr<const net::Network> network;
  double flops_per_evaluation = 0;
  v1::SelfPlayConfig settings;
};

bool SameSettings(const v1::SelfPlayConfig& a, const v1::SelfPlayConfig& b) {
  return a.SerializeAsString() == b.SerializeAsString();
}

search::SelfPlayOptions OptionsOf(const v1::SelfPlayConfig& config) {
  search::SelfPlayOptions options = {
      .parallel_games = config.parallel_games(),
      .simulations = config.simulations(),
      .considered_moves = config.considered_moves(),
      .value_scale = config.value_scale(),
      .cheap_share = config.cheap_share(),
      .cheap_simulations = config.cheap_simulations(),
      .decided_value = config.decided_value(),
      .decided_share = config.decided_share(),
      .opening = {.moves = config.opening_moves(),
                  .temperature = config.opening_temperature(),
                  .points_spread = config.komi_spread(),
                  .lopsided_share = config.lopsided_share(),
                  .extra_moves_share = config.handicap_share(),
                  .max_extra_moves = config.max_handicap() - 1,
                  .blunder_share = config.blunder_share(),
                  .seki_share = config.seki_share()},
  };
  if (config.search() == v1::SelfPlayConfig::PUCT) {
    const v1::PuctConfig& puct = config.puct();
    options.alphazero = {.cpuct = puct.cpuct(),
                         .noise_share = puct.noise_share(),
                         .noise_concentration = puct.noise_concentration(),
                         .sampled_moves = puct.sampled_moves()};
  }
  return options;
}

void AddPolicy(const std::vector<search::PolicyShare>& policy,
               v1::GameRecord& record) {
  record.add_policy_sizes(policy.size());
  for (const auto [index, share] : policy) {
    record.add_policy_indices(index);
    record.add_policy_weights(std::lround(share * kFullWeight));
  }
}

// A finished game as the learner wants it, but for its ID, model and cost.
v1::GameRecord RecordOf(const Game& game, const search::PlayedGame& played) {
  const Encoding& encoding = game.encoding();
  const auto add_chances = [&encoding](const Outcome& outcome, auto* field) {
    field->Add(outcome.chances.begin(),
               outcome.chances.begin() + encoding.outcomes);
  };

  v1::GameRecord record;
  const std::unique_ptr<State> state = *game.StartWith(played.odds);
  record.set_odds_points(played.odds.points);
  record.set_odds_moves(played.odds.moves);
  for (const search::PlayedMove& move : played.moves) {
    record.add_moves(move.move);
    AddPolicy(move.policy, record);
    add_chances(move.expected, record.mutable_expected_chances());
    if (encoding.has_score) record.add_expected_scores(move.expected.score);
    state->Play(move.move);
  }
  const Outcome result = state->Result();
  add_chances(result, record.mutable_result_chances());
  record.set_result_score(result.score);
  record.set_count_version(game.count_version());
  return record;
}

class Actor {
 public:
  Actor(const ActorOptions& options, CoreBudget& budget)
      : options_(options),
        budget_(budget),
        threads_(options.threads.value_or(budget.cores())),
        learner_(options.learner, v1::ROLE_ACTOR, options.log,
                 options.credentials, options.counts),
        outbox_(learner_.worker_id(), options.outbox_bytes) {}

  absl::Status Run(const std::stop_token& stop) {
    SPAR_ASSIGN_OR_RETURN(const v1::Config config, learner_.Join(stop));
    SPAR_ASSIGN_OR_RETURN(game_, MakeGame(config.game()));
    OpenEndgameTables(*game_, options_.log, stop);
    SPAR_ASSIGN_OR_RETURN(const uint64_t seed, ChooseSeed(stop));
    while (assignment()->network == nullptr) {
      SPAR_RETURN_IF_ERROR(RenewAssignment(stop));
    }

    std::vector<Task> tasks = {std::bind_front(&Actor::FollowLearner, this),
                               std::bind_front(&Actor::KeepSending, this)};
    for (int core = 0; core < threads_; ++core) {
      tasks.emplace_back(
          std::bind_front(&Actor::Play, this, DeriveSeed(seed, core)));
    }
    // The games that are finished are good even if the backend has failed.
    absl::Status status = RunTogether(tasks, stop);
    status.Update(HandInLastGames());
    return status;
  }

 private:
  // The first actor of a new run depends on the given seed alone. Later ones
  // differ from it in the games before them, or in their place among the
  // actors.
  absl::StatusOr<uint64_t> ChooseSeed(const std::stop_token& stop) {
    if (!options_.seed.has_value()) return learner_.worker_id();
    SPAR_ASSIGN_OR_RETURN(const v1::RunStatus run, learner_.GetStatus(stop));
    uint64_t seed = DeriveSeed(*options_.seed, run.games());
    for (const v1::WorkerStatus& worker : run.workers()) {
      if (worker.role() != v1::ROLE_ACTOR) continue;
      seed = DeriveSeed(seed, worker.id() == learner_.worker_id() ? 1 : 0);
    }
    return seed;
  }

  absl::Status Play(uint64_t seed, const std::stop_token& stop) {
    Random seeds(seed);
    std::shared_ptr<const Assignment> current;
    std::optional<search::SelfPlay> self_play;
    double flops = 0;  // That no game has been charged with yet.
    while (!stop.stop_requested()) {
      AwaitRoom(stop);
      while (resting_ && SleepFor(kRestSlice, stop)) {
      }
      const CoreBudget::Lease core(budget_, CoreBudget::Priority::kBackground);
      if (const auto latest = assignment(); latest != current) {
        if (current && SameSettings(current->settings, latest->settings)) {
          SPAR_RETURN_IF_ERROR(self_play->SetNetwork(*latest->network));
        } else {
          self_play.emplace(game_, OptionsOf(latest->settings),
                            *latest->network, seeds());
        }
        current = latest;
      }
      if (simulations_ > 0) self_play->SetSimulations(simulations_);
      rpc::WorkerCounts& counts = *options_.counts;
      const int64_t before = self_play->evaluations();
      SPAR_ASSIGN_OR_RETURN(const auto finished, self_play->Step());
      const int64_t evaluations = self_play->evaluations() - before;
      counts.evaluations += evaluations;
      flops += static_cast<double>(evaluations) * current->flops_per_evaluation;
      for (const search::PlayedGame& played : finished) {
        v1::GameRecord record = RecordOf(*game_, played);
        record.set_model(current->model);
        record.set_flops(static_cast<float>(std::exchange(flops, 0)));
        ++counts.games_played;
        counts.positions_played += record.moves_size();
        outbox_.Push(std::move(record));
      }
    }
    return absl::OkStatus();
  }

  void AwaitRoom(const std::stop_token& stop) {
    if (!outbox_.full()) return;
    if (!told_of_full_outbox_.exchange(true)) {
      options_.log(absl::StrCat("the outbox is full, with ", outbox_.size(),
                                " games; self-play waits for the learner"));
    }
    outbox_.AwaitRoom(stop);
  }

  absl::Status FollowLearner(const std::stop_token& stop) {
    while (!stop.stop_requested()) SPAR_RETURN_IF_ERROR(RenewAssignment(stop));
    return absl::OkStatus();
  }

  // Waits a little for news, and acts on it if there is any.
  absl::Status RenewAssignment(const std::stop_token& stop) {
    Assignment next = *assignment();
    SPAR_ASSIGN_OR_RETURN(const v1::AwaitModelReply wanted,
                          learner_.AwaitModel(next.model, stop));
    if (wanted.model().id() != next.model) {
      const auto file = learner_.FetchModel(wanted.model(), stop);
      if (absl::IsNotFound(file.status())) return absl::OkStatus();
      SPAR_RETURN_IF_ERROR(file.status());
      SPAR_RETURN_IF_ERROR(Load(*file, wanted.self_play(), next));
      next.model = wanted.model().id();
    } else if (SameSettings(next.settings, wanted.self_play())) {
      return absl::OkStatus();
    }
    next.settings = wanted.self_play();
    const absl::MutexLock lock(mutex_);
    assignment_ = std::make_shared<const Assignment>(std::move(next));
    return absl::OkStatus();
  }

  absl::Status Load(std::string_view file, const v1::SelfPlayConfig& settings,
                    Assignment& next) {
    const CoreBudget::Lease core(budget_, CoreBudget::Priority::kUrgent);
    SPAR_ASSIGN_OR_RETURN(const net::Model model, net::ParseModel(file));
    net::BackendOptions backend = options_.backend;
    backend.workload = {threads_, settings.parallel_games()};
    SPAR_ASSIGN_OR_RETURN(next.network,
                          net::LoadNetwork(model, game_->encoding(), backend));
    next.flops_per_evaluation =
        net::EvaluationFlops(model.architecture, game_->encoding());
    learner_.SetBackend(next.network->Describe());
    return absl::OkStatus();
  }

  std::shared_ptr<const Assignment> assignment() const {
    const absl::MutexLock lock(mutex_);
    return assignment_;
  }

  absl::Status KeepSending(const std::stop_token& stop) {
    while (SleepFor(send_interval_, stop)) {
      SPAR_RETURN_IF_ERROR(resting_ && outbox_.size() == 0
                               ? Submit({}, stop).status()
                               : SendAll(stop));
    }
    return absl::OkStatus();
  }

  absl::Status HandInLastGames() {
    if (learner_.waiting() && outbox_.size() > 0) {
      options_.log(absl::StrCat("waiting for up to ",
                                absl::FormatDuration(options_.grace),
                                " for the learner to take ", outbox_.size(),
                                " games; a second stop drops them"));
    }
    std::stop_source too_late;
    const std::jthread timer([&](const std::stop_token& done) {
      SleepFor(options_.grace, done);
      too_late.request_stop();
    });
    absl::Status status = SendAll(too_late.get_token());
    if (!absl::IsCancelled(status)) return status;
    options_.log(absl::StrCat(
        "the learner is ", learner_.waiting() ? "away" : "too slow",
        "; dropping ", outbox_.size(), " games that it has not acknowledged"));
    return absl::OkStatus();
  }

  // Sends the games that are in the outbox now.
  absl::Status SendAll(const std::stop_token& stop) {
    for (int left = outbox_.size(); left > 0;) {
      v1::SubmitGamesRequest batch = outbox_.Oldest(kBatchBytes);
      const int count = batch.games_size();
      const uint64_t last = batch.games(count - 1).sequence();
      SPAR_ASSIGN_OR_RETURN(const v1::SubmitGamesReply reply,
                            Submit(std::move(batch), stop));
      outbox_.ForgetOldest(count);
      if (outbox_.size() == 0) told_of_full_outbox_ = false;
      left -= count;
      LogReply(reply, last);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<v1::SubmitGamesReply> Submit(v1::SubmitGamesRequest batch,
                                              const std::stop_token& stop) {
    SPAR_ASSIGN_OR_RETURN(v1::SubmitGamesReply reply,
                          learner_.SubmitGames(std::move(batch), stop));
    send_interval_ =
        std::max(kSendInterval, absl::Milliseconds(reply.pause_ms()));
    resting_ = reply.rest();
    simulations_ = static_cast<int>(reply.simulations());
    return reply;
  }

  void LogReply(const v1::SubmitGamesReply& reply, uint64_t last) const {
    for (const auto& rejection : reply.rejections()) {
      options_.log(absl::StrCat("the learner rejected game ",
                                rejection.sequence(), ": ",
                                rejection.reason()));
    }
    if (options_.log_acknowledgements) {
      options_.log(absl::StrFormat("actor %016x: acknowledged up to game %d",
                                   learner_.worker_id(), last));
    }
  }

  const ActorOptions& options_;
  CoreBudget& budget_;
  const int threads_;
  rpc::Connection learner_;
  Outbox outbox_;
  std::atomic<bool> told_of_full_outbox_ = false;
  // At the learner's word.
  std::atomic<bool> resting_ = false;
  std::atomic<int> simulations_ = 0;
  absl::Duration send_interval_ = kSendInterval;
  std::shared_ptr<const Game> game_;
  mutable absl::Mutex mutex_;
  std::shared_ptr<const Assignment> assignment_ ABSL_GUARDED_BY(mutex_) =
      std::make_shared<const Assignment>();
};

}  // namespace

absl::Status RunActor(const ActorOptions& options, CoreBudget& budget,
                      std::stop_token stop) {
  absl::Status status = Actor(options, budget).Run(stop);
  return absl::IsCancelled(status) ? absl::OkStatus() : status;
}

}  // namespace spar::actor
