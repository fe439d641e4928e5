#ifndef SPAR_EXPORT_DATA_TRAINING_DATA_H_
#define SPAR_EXPORT_DATA_TRAINING_DATA_H_

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/files.h"
#include "games/game.h"
#include "net/training/trainer.h"

namespace spar::exports {

// A finished game of self-play.
struct TrainingGame {
  // Where in the game a training position stands.
  struct Place {
    int move;  // The moves before it.
    bool first_to_move;
  };

  int64_t number = 0;  // In its run.
  Odds odds;
  std::vector<Move> moves;
  Outcome result;  // For the first player.
  net::TrainingBatch positions;
  std::vector<Place> places;  // One for each position.
};

// Whole games, gathered for a pair of files: NumPy arrays of their positions,
// and their records. docs/formats.md lays them out.
class TrainingShard {
 public:
  explicit TrainingShard(const Game& game) : game_(&game) {}

  // Its odds and moves must be legal.
  absl::Status Add(const TrainingGame& played);

  int games() const { return games_; }
  int64_t positions() const { return std::ssize(game_indexes_); }
  // Of the arrays and the records, before compression.
  int64_t bytes() const;
  // Whether more games might make the records too long to read back.
  bool records_are_full() const;

  absl::Status WriteArrays(const Path& path) const;
  absl::Status WriteRecords(const Path& path) const;

 private:
  const Game* game_;
  int games_ = 0;
  std::string records_;

  std::vector<uint8_t> planes_;
  std::vector<float> globals_;
  std::vector<float> policy_;
  std::vector<float> reply_;
  std::vector<float> outcomes_;
  std::vector<float> score_;
  std::vector<int8_t> ownership_;
  std::vector<float> final_outcomes_;
  std::vector<float> final_score_;
  std::vector<int32_t> game_indexes_;
  std::vector<int32_t> moves_;
  std::vector<uint8_t> players_;
};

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

#endif  // SPAR_EXPORT_DATA_TRAINING_DATA_H_
