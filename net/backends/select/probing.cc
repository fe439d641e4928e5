#include "net/backends/select/probing.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <ctime>
#include <limits>
#include <memory>
#include <span>

#include "base/clock.h"
#include "base/random.h"
#include "base/status.h"

namespace spar::net {
namespace {

// From an almost empty board to a crowded one.
Probes RandomProbes(const Encoding& board, int count) {
  Random random(1);
  Probes probes;
  probes.count = count;
  for (int i = 0; i < count; ++i) {
    const float density = 0.25F * static_cast<float>(i + 1) / count;
    for (int point = 0; point < board.points(); ++point) {
      PointBits bits = 0;
      for (int plane = 0; plane < board.planes; ++plane)
        bits |= static_cast<PointBits>(random.Uniform() < density) << plane;
      probes.points.push_back(bits);
    }
    for (int global = 0; global < board.globals; ++global)
      probes.globals.push_back(random.Uniform() - 0.5F);
  }
  return probes;
}

// The logarithms of the chances in position `index` of a batch of `count`.
std::vector<double> LogSoftmax(std::span<const float> batch, int count,
                               int index) {
  const size_t size = batch.size() / count;
  if (size == 0) return {};
  const std::span<const float> logits = batch.subspan(index * size, size);
  const double most = std::ranges::max(logits);
  double sum = 0;
  for (const float logit : logits) sum += std::exp(logit - most);
  const double offset = most + std::log(sum);
  std::vector<double> logs(logits.begin(), logits.end());
  for (double& log : logs) log -= offset;
  return logs;
}

double Value(const Answers& answers, int index) {
  const std::vector<double> logs =
      LogSoftmax(answers.outcomes, answers.count, index);
  const double step = 2 / static_cast<double>(logs.size() - 1);
  double value = 0;
  for (int i = 0; i < std::ssize(logs); ++i)
    value += std::exp(logs[i]) * (1 - (i * step));
  return value;
}

double WallSeconds() {
  return absl::ToDoubleSeconds(SteadyNow() - absl::UnixEpoch());
}

}  // namespace

Probes ProbesFor(const Model& model, const Encoding& board, int count) {
  const Probes& own = model.probes;
  const Encoding& from = model.encoding;
  if (own.count == 0) return RandomProbes(board, count);
  // A file may have other bits set, for which an NNUE has no weights.
  const auto planes = static_cast<PointBits>((uint64_t{1} << from.planes) - 1);
  Probes probes;
  probes.count = count;
  for (int i = 0; i < count; ++i) {
    const std::ptrdiff_t pick = i * own.count / count;
    const PointBits* points = &own.points[pick * from.points()];
    for (int y = 0; y < board.height; ++y) {
      for (int x = 0; x < board.width; ++x)
        probes.points.push_back(
            planes & points[(y % from.height * from.width) + (x % from.width)]);
    }
    const auto globals = own.globals.begin() + (pick * from.globals);
    probes.globals.insert(probes.globals.end(), globals,
                          globals + from.globals);
  }
  return probes;
}

Answers::Answers(const Encoding& board, int count)
    : count(count),
      policy(static_cast<size_t>(count) * board.policy_size()),
      outcomes(static_cast<size_t>(count) * board.outcomes),
      score(board.has_score ? count : 0),
      ownership(board.has_ownership ? count * board.points() : 0) {}

absl::StatusOr<Answers> Ask(const Network& network, const Encoding& board,
                            const Probes& probes) {
  Answers answers(board, probes.count);
  SPAR_RETURN_IF_ERROR(
      network.NewBackend()->Evaluate(InputsOf(probes), answers.room()));
  return answers;
}

Errors Compare(const Answers& exact, const Answers& rough) {
  Errors errors;
  for (int i = 0; i < exact.count; ++i) {
    const std::vector<double> p = LogSoftmax(exact.policy, exact.count, i);
    const std::vector<double> q = LogSoftmax(rough.policy, rough.count, i);
    for (size_t move = 0; move < p.size(); ++move) {
      const double chance = std::exp(p[move]);
      errors.mean_policy_divergence +=
          chance * (p[move] - q[move]) / exact.count;
      errors.max_policy_error = std::max(errors.max_policy_error,
                                         std::abs(chance - std::exp(q[move])));
    }
    const double error = std::abs(Value(exact, i) - Value(rough, i));
    errors.mean_value_error += error / exact.count;
    errors.max_value_error = std::max(errors.max_value_error, error);
  }
  // Rounding can take it just below zero.
  errors.mean_policy_divergence = std::max(errors.mean_policy_divergence, 0.0);
  return errors;
}

double ThreadSeconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) +
         (1e-9 * static_cast<double>(now.tv_nsec));
}

absl::StatusOr<double> SecondsPerBatch(const Network& network,
                                       const Encoding& board,
                                       const Probes& probes) {
  // The first few may each record a graph.
  const int least_tries = network.asynchronous() ? 10 : 3;
  const auto now = network.asynchronous() ? WallSeconds : ThreadSeconds;
  constexpr double kLeastSeconds = 0.03;
  const std::unique_ptr<Backend> backend = network.NewBackend();
  Answers answers(board, probes.count);
  double least = std::numeric_limits<double>::infinity();
  const double end = now() + kLeastSeconds;
  for (int i = 0; i < least_tries || now() < end; ++i) {
    const double start = now();
    SPAR_RETURN_IF_ERROR(backend->Evaluate(InputsOf(probes), answers.room()));
    least = std::min(least, now() - start);
  }
  return least;
}

}  // namespace spar::net
