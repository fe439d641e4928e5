#ifndef SPAR_EXPORT_DATA_TRAINING_FOLDER_H_
#define SPAR_EXPORT_DATA_TRAINING_FOLDER_H_

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/files.h"
#include "export/data/training_shard.h"
#include "games/game.h"

namespace spar::exports {

// Writes training data as numbered shards, of which it holds one in memory.
class TrainingFolder {
 public:
  using Progress = std::function<void(std::string_view line)>;

  // Refuses a folder that holds anything. `game` must outlive the result.
  static absl::StatusOr<TrainingFolder> Create(Path dir, const Game& game,
                                               int64_t shard_bytes,
                                               Progress progress);

  absl::Status Add(const TrainingGame& played);
  // Writes the last shard, and then the manifest. `lambda` is the targets'.
  absl::Status Finish(float lambda);

  // Those written so far.
  int64_t games() const { return games_; }
  int64_t positions() const { return positions_; }

 private:
  struct Written {
    std::string arrays;
    std::string records;
    int games;
    int64_t positions;
  };

  TrainingFolder(Path dir, const Game& game, int64_t shard_bytes,
                 Progress progress);

  absl::Status WriteShard();

  Path dir_;
  const Game* game_;
  int64_t shard_bytes_;
  Progress progress_;
  TrainingShard shard_;
  std::vector<Written> written_;
  int64_t games_ = 0;
  int64_t positions_ = 0;
};

}  // namespace spar::exports

#endif  // SPAR_EXPORT_DATA_TRAINING_FOLDER_H_
