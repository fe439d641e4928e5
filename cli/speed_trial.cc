#include "cli/speed_trial.h"

#include <cstdint>
#include <functional>
#include <vector>

#include "base/clock.h"
#include "base/status.h"
#include "base/task_group.h"
#include "cli/evaluation_meter.h"
#include "net/backends/select/probing.h"
#include "search/self_play.h"

namespace spar::cli {
namespace {

// What one thread has done.
struct Tally {
  int64_t evaluations = 0;
  double network_seconds = 0;
  double cpu_seconds = 0;
  double wall_seconds = 0;
};

using Step = std::function<absl::Status()>;
// Readies the numbered thread's work.
using StepMaker = std::function<Step(const net::Network& network, int thread)>;

absl::Status Repeat(const Step& step, double seconds,
                    const std::stop_token& stop, EvaluationMeter& meter,
                    Tally& tally) {
  SPAR_RETURN_IF_ERROR(step());  // The first one also fills the caches.
  meter.evaluations = 0;
  meter.seconds = 0;
  const absl::Time start = SteadyNow();
  const double cpu_start = net::ThreadSeconds();
  while (!stop.stop_requested() &&
         (tally.wall_seconds < seconds || meter.evaluations == 0)) {
    SPAR_RETURN_IF_ERROR(step());
    tally.wall_seconds = absl::ToDoubleSeconds(SteadyNow() - start);
  }
  tally.cpu_seconds = net::ThreadSeconds() - cpu_start;
  tally.evaluations = meter.evaluations;
  tally.network_seconds = meter.seconds;
  return absl::OkStatus();
}

Speed SpeedOf(const std::vector<Tally>& tallies) {
  double per_second = 0;
  double evaluations = 0;
  double cpu_seconds = 0;
  double network_seconds = 0;
  for (const Tally& tally : tallies) {
    per_second += static_cast<double>(tally.evaluations) / tally.wall_seconds;
    evaluations += static_cast<double>(tally.evaluations);
    cpu_seconds += tally.cpu_seconds;
    network_seconds += tally.network_seconds;
  }
  return {.per_second = per_second,
          .per_cpu_second = evaluations / cpu_seconds,
          .microseconds_outside_network =
              1e6 * (cpu_seconds - network_seconds) / evaluations};
}

absl::StatusOr<Speed> Measure(const SpeedTrial& trial,
                              const net::Network& network,
                              const StepMaker& make_step) {
  std::vector<Tally> tallies(trial.threads);
  std::vector<Task> tasks;
  tasks.reserve(trial.threads);
  for (int thread = 0; thread < trial.threads; ++thread) {
    tasks.emplace_back([&, thread](const std::stop_token& stop) {
      EvaluationMeter meter = {.clock = net::ThreadSeconds};
      // The network outlives the trial, so the pointer need not own it.
      const auto metered = meter.Watch({std::shared_ptr<void>(), &network});
      return Repeat(make_step(*metered, thread), trial.seconds, stop, meter,
                    tallies[thread]);
    });
  }
  SPAR_RETURN_IF_ERROR(RunTogether(tasks, trial.stop));
  if (trial.stop.stop_requested()) return absl::CancelledError("interrupted");
  return SpeedOf(tallies);
}

}  // namespace

absl::StatusOr<Speed> SpeedTrial::Bare(const net::Network& network,
                                       const net::Probes& probes) const {
  return Measure(
      *this, network, [&](const net::Network& metered, int /*thread*/) -> Step {
        const std::shared_ptr<net::Backend> backend = metered.NewBackend();
        net::Answers answers(game->encoding(), probes.count);
        answers.ownership.clear();  // Search does not ask for it.
        return [&probes, backend, answers]() mutable {
          return backend->Evaluate(net::InputsOf(probes), answers.room());
        };
      });
}

absl::StatusOr<Speed> SpeedTrial::InSelfPlay(
    const net::Network& network) const {
  return Measure(
      *this, network, [&](const net::Network& metered, int thread) -> Step {
        const auto play = std::make_shared<search::SelfPlay>(
            game, search::SelfPlayOptions{}, metered, /*seed=*/thread);
        return [play] { return play->Step().status(); };
      });
}

}  // namespace spar::cli
