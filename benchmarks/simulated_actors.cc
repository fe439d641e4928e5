// simulated_actors ADDRESS CREDENTIALS PID GAMES ACTORS RATE SECONDS
//
// Loads the learner of process PID as benchmarks/learner_load describes. Each
// actor has a real worker's connection, and sends games from the log in the
// folder GAMES again and again, under new IDs. RATE is the positions a second
// that they offer together.

#include <sys/prctl.h>

#include <algorithm>
#include <atomic>
#include <ctime>
#include <deque>
#include <functional>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "base/clock.h"
#include "base/random.h"
#include "base/status.h"
#include "base/task_group.h"
#include "learner/storage/stored_games.h"
#include "rpc/connection.h"
#include "rpc/retrying_client.h"
#include "rpc/transport.h"

namespace spar {
namespace {

// As a real actor has them.
constexpr size_t kBatchBytes = 1 << 20;
constexpr absl::Duration kSendInterval = absl::Milliseconds(200);

constexpr size_t kGamesRead = 1000;
// One core cannot make thousands of TLS handshakes within their time limit.
constexpr absl::Duration kStartInterval = absl::Milliseconds(6);
constexpr absl::Duration kWarmUp = absl::Seconds(5);

struct Plan {
  std::string address;
  rpc::Credentials credentials;
  int pid = 0;
  std::vector<v1::GameRecord> games;
  int actors = 0;
  double rate = 0;
  double seconds = 0;
};

double SecondsSince(absl::Time start) {
  return absl::ToDoubleSeconds(SteadyNow() - start);
}

class Crowd {
 public:
  explicit Crowd(const Plan& plan)
      : plan_(plan), control_(rpc::Dial(plan.address, plan.credentials)) {}

  absl::Status Run() {
    SPAR_RETURN_IF_ERROR(Pause(true));
    std::deque<rpc::Connection> actors;
    std::vector<Task> tasks = {std::bind_front(&Crowd::Measure, this)};
    for (int i = 0; i < plan_.actors; ++i) {
      rpc::Connection& actor = actors.emplace_back(
          plan_.address, v1::ROLE_ACTOR,
          [this](std::string_view) { ++upsets_; }, plan_.credentials);
      actor.SetBackend("simulated");
      actor.LeaveOutUsage();
      tasks.emplace_back(
          std::bind_front(&Crowd::Follow, this, std::ref(actor)));
      tasks.emplace_back(std::bind_front(&Crowd::Send, this, std::ref(actor)));
    }
    SPAR_RETURN_IF_ERROR(RunTogether(tasks, done_.get_token()));
    absl::PrintF("notices of outage or push-back: %d\n", upsets_.load());
    absl::PrintF("games acknowledged: %d\n", games_.load());
    return absl::OkStatus();
  }

 private:
  absl::Status Pause(bool paused) const {
    v1::PauseTrainingRequest request;
    request.set_paused(paused);
    v1::PauseTrainingReply reply;
    grpc::ClientContext context;
    return rpc::InterpretCall(
        control_->PauseTraining(&context, request, &reply), plan_.address,
        plan_.credentials);
  }

  absl::Status DescribeWindow() const {
    v1::RunStatus run;
    grpc::ClientContext context;
    SPAR_RETURN_IF_ERROR(
        rpc::InterpretCall(control_->GetStatus(&context, {}, &run),
                           plan_.address, plan_.credentials));
    absl::PrintF("of %d positions, %d are trainable and %d in the window\n",
                 run.positions(), run.trainable_positions(),
                 run.window_positions());
    return absl::OkStatus();
  }

  absl::Status Follow(rpc::Connection& learner, const std::stop_token& stop) {
    SleepFor(started_++ * kStartInterval, stop);
    SPAR_RETURN_IF_ERROR(learner.Join(stop).status());
    uint64_t known = 0;
    for (int models = 0; !stop.stop_requested();) {
      SPAR_ASSIGN_OR_RETURN(const auto news, learner.AwaitModel(known, stop));
      if (news.model().id() == known) continue;
      if (models == 1 && heard_++ == 0) {
        published_ = SteadyNow();
        positions_when_published_ = positions_.load();
        SPAR_RETURN_IF_ERROR(Pause(true));
      }
      SPAR_RETURN_IF_ERROR(learner.SkimModel(news.model(), stop));
      known = news.model().id();
      model_bytes_ = news.model().bytes();
      if (++models == 1) ++with_first_;
      if (models == 2) ++with_second_;
      if (models > 2) ++later_downloads_;
    }
    return absl::OkStatus();
  }

  absl::Status Send(rpc::Connection& learner, const std::stop_token& stop) {
    SleepFor(plan_.actors * kStartInterval, stop);
    SPAR_RETURN_IF_ERROR(
        Await(with_first_, plan_.actors, stop, absl::Seconds(2)));
    Random random(learner.worker_id());
    const auto draw = [&] {
      return &plan_.games[random.Below(plan_.games.size())];
    };
    const absl::Time start = SteadyNow();
    const v1::GameRecord* game = draw();
    // The positions that this actor will have played when the game ends.
    double finished_at = game->moves_size() * random.Uniform();
    uint64_t sequence = 0;
    for (absl::Duration pause = kSendInterval * random.Uniform();
         SleepFor(pause, stop);) {
      const double played = SecondsSince(start) * plan_.rate / plan_.actors;
      v1::SubmitGamesRequest batch;
      int64_t positions = 0;
      size_t bytes = 0;
      while (finished_at <= played && bytes < kBatchBytes) {
        v1::GameRecord& record = *batch.add_games() = *game;
        record.set_actor(learner.worker_id());
        record.set_sequence(++sequence);
        bytes += record.ByteSizeLong();
        positions += record.moves_size();
        game = draw();
        finished_at += game->moves_size();
      }
      if (positions == 0) {
        pause =
            absl::Seconds((finished_at - played) * plan_.actors / plan_.rate);
        continue;
      }
      const absl::Time sent = SteadyNow();
      const bool publishing = heard_ > 0;
      // A stop does not cut this short, so that every stored game is counted.
      SPAR_ASSIGN_OR_RETURN(const auto reply,
                            learner.SubmitGames(std::move(batch), {}));
      const int64_t took =
          publishing ? absl::ToInt64Milliseconds(SteadyNow() - sent) : 0;
      for (int64_t longest = longest_call_ms_;
           took > longest &&
           !longest_call_ms_.compare_exchange_weak(longest, took);) {
      }
      if (!reply.rejections().empty())
        return BadInput("a game was rejected: ", reply.rejections(0).reason());
      games_ += reply.stored() + reply.duplicates();
      positions_ += positions;
      bytes_ += bytes;
      pause = std::max(kSendInterval, absl::Milliseconds(reply.pause_ms()));
    }
    return absl::OkStatus();
  }

  static absl::Status Await(const std::atomic<int>& count, int wanted,
                            const std::stop_token& stop, absl::Duration poll) {
    while (count < wanted) {
      if (!SleepFor(poll, stop)) return absl::CancelledError();
    }
    return absl::OkStatus();
  }

  double LearnerCpuSeconds() const {
    clockid_t clock = 0;
    timespec time = {};
    if (clock_getcpuclockid(plan_.pid, &clock) == 0)
      clock_gettime(clock, &time);
    return absl::ToDoubleSeconds(absl::DurationFromTimespec(time));
  }

  absl::Status Measure(const std::stop_token& stop) {
    constexpr absl::Duration kPoll = absl::Milliseconds(10);
    const absl::Time launch = SteadyNow();
    SPAR_RETURN_IF_ERROR(Await(with_first_, plan_.actors, stop, kPoll));
    absl::PrintF("%d actors joined and had a model in %.1f s\n", plan_.actors,
                 SecondsSince(launch));

    SleepFor(kWarmUp, stop);
    const absl::Time start = SteadyNow();
    const int64_t before = positions_;
    const double cpu_before = LearnerCpuSeconds();
    if (!SleepFor(absl::Seconds(plan_.seconds), stop)) return absl::OkStatus();
    const double positions = positions_ - before;
    const double cpu = LearnerCpuSeconds() - cpu_before;
    absl::PrintF("positions a second: %.0f, of %.0f bytes each\n",
                 positions / SecondsSince(start), 1.0 * bytes_ / positions_);
    absl::PrintF("learner's core: %.0f%% busy, %.1f µs a position\n",
                 100 * cpu / SecondsSince(start), 1e6 * cpu / positions);
    SPAR_RETURN_IF_ERROR(DescribeWindow());

    SPAR_RETURN_IF_ERROR(Pause(false));
    SPAR_RETURN_IF_ERROR(Await(with_second_, plan_.actors, stop, kPoll));
    absl::PrintF("a new model of %.2f MB reached them all in %.1f s\n",
                 model_bytes_ / 1e6, SecondsSince(published_));
    absl::PrintF(
        "meanwhile %.0f positions a second were stored, and no call took over "
        "%d ms\n",
        (positions_ - positions_when_published_) / SecondsSince(published_),
        longest_call_ms_.load());
    if (later_downloads_ > 0) {
      absl::PrintF("that includes %d downloads of a still newer one\n",
                   later_downloads_.load());
    }
    done_.request_stop();
    return absl::OkStatus();
  }

  const Plan& plan_;
  const std::unique_ptr<v1::Learner::Stub> control_;
  std::stop_source done_;
  std::atomic<int> started_ = 0;
  // Actors that have the first model, have heard of the next, and have it.
  std::atomic<int> with_first_ = 0;
  std::atomic<int> heard_ = 0;
  std::atomic<int> with_second_ = 0;
  std::atomic<int> later_downloads_ = 0;
  absl::Time published_;  // Read only once every actor has the next model.
  std::atomic<int64_t> positions_when_published_ = 0;
  std::atomic<int64_t> longest_call_ms_ = 0;  // Of SubmitGames.
  std::atomic<uint64_t> model_bytes_ = 0;
  std::atomic<int> upsets_ = 0;
  // Those that are acknowledged.
  std::atomic<int64_t> games_ = 0;
  std::atomic<int64_t> positions_ = 0;
  std::atomic<int64_t> bytes_ = 0;
};

absl::Status Run(const std::vector<std::string>& words) {
  Plan plan;
  if (words.size() != 7 || !absl::SimpleAtoi(words[2], &plan.pid) ||
      !absl::SimpleAtoi(words[4], &plan.actors) || plan.actors < 1 ||
      !absl::SimpleAtod(words[5], &plan.rate) || plan.rate < 1 ||
      !absl::SimpleAtod(words[6], &plan.seconds) || plan.seconds <= 0) {
    return BadInput(
        "expected ADDRESS CREDENTIALS PID GAMES ACTORS RATE SECONDS");
  }
  plan.address = words[0];
  SPAR_ASSIGN_OR_RETURN(
      plan.credentials,
      rpc::ReadCredentials(words[1], rpc::Credentials::Holder::kWorker));
  SPAR_RETURN_IF_ERROR(learner::ReadStoredGames(
      learner::FileSystem::Real(), words[3], learner::GameOrder::kLatestFirst,
      [](std::string_view damage) { std::cerr << damage << "\n"; },
      [&plan](int64_t /*number*/, const v1::GameRecord& game) {
        plan.games.push_back(game);
        return plan.games.size() < kGamesRead;
      }));
  if (plan.games.empty()) return BadInput(words[3], " holds no games");
  rpc::AllowManyConnections();
  // From Linux 6.17, a process's table of futexes is sized for its cores.
  constexpr int kFutexHash = 78;
  constexpr int kSetSlots = 1;
  prctl(kFutexHash, kSetSlots, 1 << 16, 0, 0);
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  return Crowd(plan).Run();
}

}  // namespace
}  // namespace spar

int main(int argc, char** argv) {
  const absl::Status status = spar::Run({argv + 1, argv + argc});
  if (!status.ok()) std::cerr << "error: " << status.message() << "\n";
  return status.ok() ? 0 : 1;
}
