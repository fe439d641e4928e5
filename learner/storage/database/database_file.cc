#include "learner/storage/database/database_file.h"

#include <span>
#include <string>
#include <system_error>
#include <vector>

#include "base/clock.h"
#include "base/status.h"
#include "learner/storage/frame.h"

namespace spar::learner {
namespace {

// Copies thin out as the database grows, to this rate of writing.
constexpr int64_t kCopiedBytesPerSecond = 256 << 10;
// Every reader replays the scripts since the last copy.
constexpr int64_t kMostScriptBytes = 256 << 10;

}  // namespace

absl::StatusOr<Sqlite> ReadDatabaseLog(const RunFolder& folder) {
  const Path path = folder.database_log();
  SPAR_ASSIGN_OR_RETURN(const std::string bytes, FileSystem::Real().Read(path));
  const std::vector<FrameIndex::Frame> frames = FindFrames(bytes).frames;
  const auto image = frames.empty() || frames.front().follows_damage
                         ? std::nullopt
                         : DecodeBody(frames.front().body);
  absl::Status damaged = absl::DataLossError(path.string() + " is damaged");
  if (!image) return damaged;
  SPAR_ASSIGN_OR_RETURN(Sqlite database, Sqlite::FromImage(*image, path));
  for (const FrameIndex::Frame& frame : std::span(frames).subspan(1)) {
    const auto script = DecodeBody(frame.body);
    if (frame.follows_damage || !script) return damaged;
    SPAR_RETURN_IF_ERROR(database.Replay(*script));
  }
  return database;
}

absl::StatusOr<Sqlite> ReadDatabase(const RunFolder& folder) {
  absl::StatusOr<Sqlite> logged = ReadDatabaseLog(folder);
  return logged.ok() ? std::move(logged) : Sqlite::FromFile(folder.database());
}

absl::Status DatabaseWriter::Commit(const Sqlite& database,
                                    std::string_view script) {
  appended_bytes_ += std::ssize(script);
  if (log_ == nullptr || appended_bytes_ > kMostScriptBytes ||
      SteadyNow() >= next_copy_)
    return Publish(database);
  absl::Status status = log_->Append(EncodeFrame(script));
  if (status.ok()) status = log_->Sync();
  if (!status.ok()) log_ = nullptr;
  return status;
}

absl::Status DatabaseWriter::Publish(const Sqlite& database) {
  log_ = nullptr;
  const std::string image = database.Image();
  const std::string frame = EncodeFrame(image);
  SPAR_RETURN_IF_ERROR(WriteFileAtomically(folder_.database_log(), frame));
  // SQLite would apply another writer's journal to the new file.
  for (const char* suffix : {"-journal", "-wal", "-shm"}) {
    std::error_code ignored;
    std::filesystem::remove(folder_.database().string() + suffix, ignored);
  }
  SPAR_RETURN_IF_ERROR(WriteFileAtomically(folder_.database(), image));
  SPAR_ASSIGN_OR_RETURN(log_, FileSystem::Real().OpenToAppend(
                                  folder_.database_log(), std::ssize(frame)));
  appended_bytes_ = 0;
  next_copy_ = SteadyNow() +
               absl::Seconds(1 + (std::ssize(image) / kCopiedBytesPerSecond));
  return absl::OkStatus();
}

}  // namespace spar::learner
