#include "export/data/training_folder.h"

#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "export/onnx/float_json.h"

namespace spar::exports {
namespace {

constexpr int kTrainingDataVersion = 1;

}  // namespace

TrainingFolder::TrainingFolder(Path dir, const Game& game, int64_t shard_bytes,
                               Progress progress)
    : dir_(std::move(dir)),
      game_(&game),
      shard_bytes_(shard_bytes),
      progress_(std::move(progress)),
      shard_(game) {}

absl::StatusOr<TrainingFolder> TrainingFolder::Create(Path dir,
                                                      const Game& game,
                                                      int64_t shard_bytes,
                                                      Progress progress) {
  std::error_code error;
  std::filesystem::create_directories(dir, error);
  if (!error && std::filesystem::is_empty(dir, error))
    return TrainingFolder(std::move(dir), game, shard_bytes,
                          std::move(progress));
  if (error) {
    return BadInput("cannot make the folder ", dir.string(), ": ",
                    error.message());
  }
  return BadInput(dir.string(),
                  " is not empty; remove it, or choose another --out");
}

absl::Status TrainingFolder::Add(const TrainingGame& played) {
  SPAR_RETURN_IF_ERROR(shard_.Add(played));
  if (shard_.bytes() < shard_bytes_ && !shard_.records_are_full())
    return absl::OkStatus();
  return WriteShard();
}

absl::Status TrainingFolder::WriteShard() {
  const std::string name = absl::StrFormat("%06d", written_.size() + 1);
  const Written files = {.arrays = name + ".npz",
                         .records = name + shard_.record_extension(),
                         .games = shard_.games(),
                         .positions = shard_.positions()};
  SPAR_RETURN_IF_ERROR(shard_.WriteRecords(dir_ / files.records));
  SPAR_RETURN_IF_ERROR(shard_.WriteArrays(dir_ / files.arrays));
  progress_(absl::StrFormat("wrote %s: %d positions from %d games",
                            (dir_ / files.arrays).string(), files.positions,
                            files.games));
  written_.push_back(files);
  games_ += files.games;
  positions_ += files.positions;
  shard_ = TrainingShard(*game_);
  return absl::OkStatus();
}

absl::Status TrainingFolder::Finish(float lambda) {
  if (shard_.games() > 0) SPAR_RETURN_IF_ERROR(WriteShard());
  if (games_ == 0) return BadInput("no game is fit to be written");
  FloatJson manifest = {{"format_version", kTrainingDataVersion},
                        {"game", game_->name()},
                        {"feature_version", game_->encoding().version},
                        {"lambda", lambda},
                        {"games", games_},
                        {"positions", positions_},
                        {"shards", FloatJson::array()}};
  for (const Written& files : written_) {
    manifest["shards"].push_back({{"arrays", files.arrays},
                                  {"records", files.records},
                                  {"games", files.games},
                                  {"positions", files.positions}});
  }
  return WriteFileAtomically(dir_ / "manifest.json",
                             manifest.dump(/*indent=*/2) + "\n");
}

}  // namespace spar::exports
