#include "learner/storage/checkpoint.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "learner/storage/frame.h"

namespace spar::learner {
namespace {

constexpr uint32_t kCheckpointVersion = 1;
constexpr int64_t kMaxBytes = (int64_t{1} << 31) - 1;

}  // namespace

absl::Status WriteCheckpoint(const Path& path, v1::Checkpoint checkpoint) {
  checkpoint.set_version(kCheckpointVersion);
  std::string payload;
  if (!checkpoint.SerializeToString(&payload)) {
    return absl::ResourceExhaustedError(absl::StrCat(
        "cannot write ", path.string(), ": a checkpoint is limited to 2 GiB"));
  }
  return WriteFileAtomically(path, EncodeFrame(payload));
}

absl::StatusOr<std::optional<v1::Checkpoint>> ReadCheckpoint(const Path& path) {
  const absl::StatusOr<std::string> bytes = ReadFile(path, kMaxBytes);
  if (absl::IsNotFound(bytes.status())) return std::nullopt;
  SPAR_RETURN_IF_ERROR(bytes.status());
  const FrameIndex index = FindFrames(*bytes);
  const auto payload = index.frames.size() == 1
                           ? DecodeBody(index.frames.front().body)
                           : std::nullopt;
  v1::Checkpoint checkpoint;
  if (!payload || !checkpoint.ParseFromString(*payload)) {
    return absl::DataLossError(path.string() + " is damaged");
  }
  if (checkpoint.version() != kCheckpointVersion) {
    return absl::FailedPreconditionError(absl::StrCat(
        path.string(), " has format version ", checkpoint.version(),
        ", but this Spar reads version ", kCheckpointVersion));
  }
  return checkpoint;
}

bool IsFinished(const RunFolder& folder) {
  const auto saved = ReadCheckpoint(folder.checkpoint());
  return saved.ok() && saved->has_value() && (*saved)->finished();
}

}  // namespace spar::learner
