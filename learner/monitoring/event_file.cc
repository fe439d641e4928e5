#include "learner/monitoring/event_file.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <system_error>

#include "absl/crc/crc32c.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "base/status.h"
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

}  // namespace spar::learner
