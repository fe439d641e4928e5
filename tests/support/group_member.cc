// group_member FOLDER RANK SIZE THREADS
//
// Takes 100 steps as one process of a group that meets in FOLDER, and saves its
// trainer there. The whole batch of each step is the same whatever the group,
// and the process takes 32 positions of it for each thread.

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "base/files.h"
#include "net/training/torch/torch_trainer.h"
#include "tests/net/training/made_up_training.h"

namespace spar::net {
namespace {

class FolderRendezvous final : public Rendezvous {
 public:
  explicit FolderRendezvous(Path folder) : folder_(std::move(folder)) {}

  absl::Status Set(const std::string& key, const std::string& value) override {
    return WriteFileAtomically(FileOf(key), value);
  }

  absl::StatusOr<std::string> Await(const std::string& key) override {
    while (!std::filesystem::exists(FileOf(key)))
      absl::SleepFor(absl::Milliseconds(5));
    return ReadFile(FileOf(key), 1 << 20);
  }

 private:
  Path FileOf(const std::string& key) const {
    return folder_ /
           absl::StrCat("key", absl::StrReplaceAll(key, {{"/", "-"}}));
  }

  Path folder_;
};

void Train(const Path& folder, int rank, int size, int threads) {
  constexpr int kShard = 32;
  const Encoding board = made_up::Board(5, 5);
  // All but the first have to be given the right weights.
  Random start(rank);
  const auto trainer = Must(MakeTorchTrainer(
      made_up::Network(board, {.blocks = 3, .channels = 32, .pool_every = 2},
                       start),
      {.device = "cpu", .threads = threads}, GradientMethod::kWinograd));
  if (size > 1) {
    Must(trainer->Join(Must(
        ConnectGroup({.rank = rank, .size = size, .timeout = absl::Minutes(2)},
                     std::make_shared<FolderRendezvous>(folder)))));
  }
  for (int step = 0; step < 100; ++step) {
    // Each position takes as many numbers, so a shard's follow the last's.
    Random positions(step);
    made_up::Batch(board, rank * threads * kShard, positions);
    TrainingBatch batch = made_up::Batch(board, threads * kShard, positions);
    std::ranges::fill(batch.reply, 0);  // It goes by the place in the batch.
    Must(trainer->Step(batch, {.learning_rate = 0.003F, .average_rate = 0.2F}));
  }
  Must(WriteFileAtomically(folder / absl::StrCat(rank, "-of-", size),
                           Must(trainer->Save())));
}

}  // namespace
}  // namespace spar::net

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  spar::net::Train(words.at(0), std::stoi(words.at(1)), std::stoi(words.at(2)),
                   std::stoi(words.at(3)));
}
