#include "learner/monitoring/tensorboard.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <ranges>
#include <system_error>

#include "absl/crc/crc32c.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "base/clock.h"
#include "base/status.h"
#include "learner/monitoring/status_report.h"
#include "proto/event.pb.h"

namespace spar::learner {
namespace {

constexpr std::string_view kNamePrefix = "events.out.tfevents.";
constexpr std::string_view kNameSuffix = ".spar";

template <typename Number>
std::string LittleEndian(Number number) {
  static_assert(std::endian::native == std::endian::little);
  return {reinterpret_cast<const char*>(&number), sizeof(number)};
}

std::string WithChecksum(std::string_view bytes) {
  constexpr uint32_t kMask = 0xa282ead8;
  const auto crc = static_cast<uint32_t>(absl::ComputeCrc32c(bytes));
  return absl::StrCat(bytes, LittleEndian(std::rotr(crc, 15) + kMask));
}

// TensorBoard reads files in order of name. The usual name holds the time,
// which would put a run out of order that moves to a machine with a slow clock.
Path NextEventFile(const Path& dir) {
  int64_t last = 0;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(dir, ignored)) {
    const std::string name = entry.path().filename();
    const std::string_view digits =
        absl::StripSuffix(absl::StripPrefix(name, kNamePrefix), kNameSuffix);
    if (int number = 0; absl::SimpleAtoi(digits, &number))
      last = std::max<int64_t>(last, number);
  }
  return dir / absl::StrFormat("%s%08d%s", kNamePrefix, last + 1, kNameSuffix);
}

tensorboard::Event EventAt(absl::Time time, int64_t step) {
  tensorboard::Event event;
  event.set_wall_time(absl::ToDoubleSeconds(time - absl::UnixEpoch()));
  event.set_step(step);
  return event;
}

// A speed over less than this is mostly noise.
constexpr double kShortestSpanSeconds = 1;

void AddSpeeds(const v1::RunStatus& before, const v1::RunStatus& now,
               std::vector<Scalar>& scalars) {
  const double seconds = now.seconds() - before.seconds();
  if (seconds < kShortestSpanSeconds) return;
  const auto add = [&](const char* tag, int64_t gain) {
    if (gain >= 0) scalars.emplace_back(tag, gain / seconds);
  };
  add("speed/games_per_second", now.games() - before.games());
  add("speed/positions_per_second", now.positions() - before.positions());
  add("speed/samples_per_second", now.samples() - before.samples());
}

void AddStrength(const v1::RunStatus& now, std::vector<Scalar>& scalars) {
  scalars.emplace_back("strength/elo", now.elo());
  scalars.emplace_back("strength/elo_error95",
                       now.standing().to_first().error95());
  for (const v1::AnchorStatus& anchor : now.anchors()) {
    if (!anchor.has_standing()) continue;
    scalars.emplace_back("strength/elo_over/" + anchor.name(),
                         -anchor.standing().to_best().elo());
  }
  scalars.emplace_back("gate/candidates", now.candidates());
  scalars.emplace_back("gate/promotions", now.promotions());
  for (const v1::CandidateStatus& last : std::views::reverse(now.history())) {
    if (last.verdict() != v1::VERDICT_PROMOTED &&
        last.verdict() != v1::VERDICT_REJECTED)
      continue;
    if (last.match_games() > 0)
      scalars.emplace_back("gate/last_score", last.match_score());
    break;
  }
}

}  // namespace

std::string TfRecord(std::string_view body) {
  return WithChecksum(LittleEndian<uint64_t>(body.size())) + WithChecksum(body);
}

absl::Status EventFile::Begin(absl::Time time) {
  std::error_code error;
  std::filesystem::create_directory(dir_, error);
  if (error) {
    return absl::ErrnoToStatus(error.value(), "cannot make " + dir_.string());
  }
  path_ = NextEventFile(dir_);
  file_.open(path_, std::ios::binary);
  if (!file_.is_open())
    return absl::ErrnoToStatus(errno, "cannot write " + path_.string());
  tensorboard::Event version = EventAt(time, 0);
  version.set_file_version("brain.Event:2");
  file_ << TfRecord(version.SerializeAsString());
  return absl::OkStatus();
}

absl::Status EventFile::Write(absl::Time time, int64_t step,
                              std::span<const Scalar> scalars) {
  if (!file_.is_open()) SPAR_RETURN_IF_ERROR(Begin(time));
  tensorboard::Event event = EventAt(time, step);
  if (step <= last_step_) {
    event.mutable_session_log()->set_status(tensorboard::SessionLog::START);
    file_ << TfRecord(event.SerializeAsString());
  }
  tensorboard::Summary& summary = *event.mutable_summary();
  for (const Scalar& scalar : scalars) {
    tensorboard::Summary::Value& value = *summary.add_value();
    value.set_tag(scalar.tag);
    value.set_simple_value(static_cast<float>(scalar.value));
  }
  if (file_ << TfRecord(event.SerializeAsString()) << std::flush) {
    last_step_ = step;
    return absl::OkStatus();
  }

  // Readers cannot get past a torn record.
  const int error = errno;
  file_.close();
  last_step_ = std::numeric_limits<int64_t>::max();
  std::error_code ignored;
  if (std::filesystem::is_empty(path_, ignored))
    std::filesystem::remove(path_, ignored);
  return absl::ErrnoToStatus(error, "cannot write " + path_.string());
}

std::vector<Scalar> RunScalars(const v1::RunStatus& before,
                               const v1::RunStatus& now) {
  std::vector<Scalar> scalars;
  for (const auto& [head, loss] : NamedLosses(now.losses()))
    scalars.emplace_back("loss/" + head, loss);
  for (const auto& [head, loss] : NamedLosses(now.held_out_losses())) {
    if (now.borrowing()) scalars.emplace_back("held_out_loss/" + head, loss);
  }
  if (now.steps() > 0)
    scalars.emplace_back("training/learning_rate", now.learning_rate());
  scalars.emplace_back("training/window_positions", now.window_positions());
  scalars.emplace_back("games/stored", now.games());
  scalars.emplace_back("games/rejected", now.rejected_games());
  if (const int64_t games = now.games() - before.games(); games > 0) {
    scalars.emplace_back("games/mean_length",
                         1.0 * (now.positions() - before.positions()) / games);
  }
  scalars.emplace_back("workers/actors", CountWorkers(now, v1::ROLE_ACTOR));
  scalars.emplace_back("workers/trainers", CountWorkers(now, v1::ROLE_TRAINER));
  scalars.emplace_back("workers/evaluators",
                       CountWorkers(now, v1::ROLE_EVALUATOR));
  AddSpeeds(before, now, scalars);
  AddStrength(now, scalars);
  return scalars;
}

RunRecorder::RunRecorder(Path dir, std::function<v1::RunStatus()> describe,
                         std::function<void(std::string_view)> log,
                         absl::Duration interval)
    : describe_(std::move(describe)),
      log_(std::move(log)),
      file_(std::move(dir)),
      last_(describe_()),
      earlier_(last_) {
  Record(last_);
  thread_ = std::jthread(std::bind_front(&RunRecorder::Follow, this, interval));
}

void RunRecorder::Follow(absl::Duration interval, const std::stop_token& stop) {
  while (SleepFor(interval, stop)) {
    v1::RunStatus now = describe_();
    if (now.steps() != last_.steps()) Record(std::move(now));
  }
  Record(describe_());
}

void RunRecorder::Record(v1::RunStatus now) {
  // A point that replaces the last one covers that one's span too.
  if (now.steps() != last_.steps()) earlier_ = std::move(last_);
  last_ = std::move(now);
  const absl::Status status =
      file_.Write(absl::Now(), last_.steps(), RunScalars(earlier_, last_));
  if (!std::exchange(failing_, !status.ok()) && failing_) {
    log_(absl::StrCat("warning: TensorBoard's curves will have a gap: ",
                      status.message()));
  }
}

}  // namespace spar::learner
