// group_member FOLDER RANK SIZE SHARD...
//
// Takes 100 steps as one process of a group that meets in FOLDER. A step's
// positions come in numbered shards, of which this takes those named, with a
// thread for each. It saves its trainer there after the second step and the
// last.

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

TrainingBatch BatchOf(const Encoding& board, int step,
                      const std::vector<int>& shards) {
  TrainingBatch batch;
  for (const int shard : shards) {
    Random random(DeriveSeed(step, shard));
    const TrainingBatch part = made_up::Batch(board, 32, random);
    const auto append = [&](auto field) {
      std::ranges::copy(part.*field, std::back_inserter(batch.*field));
    };
    batch.count += part.count;
    append(&TrainingBatch::points);
    for (const auto field : {&TrainingBatch::globals, &TrainingBatch::policy,
                             &TrainingBatch::reply, &TrainingBatch::outcomes,
                             &TrainingBatch::score, &TrainingBatch::ownership})
      append(field);
  }
  return batch;
}

void Train(const Path& folder, int rank, int size,
           const std::vector<int>& shards) {
  const Encoding board = made_up::Board(5, 5);
  // All but the first have to be given the right weights.
  Random start(rank);
  const auto trainer = Must(MakeTorchTrainer(
      made_up::Network(board, {.blocks = 3, .channels = 32, .pool_every = 2},
                       start),
      {.device = "cpu", .threads = static_cast<int>(shards.size())},
      GradientMethod::kWinograd));
  if (size > 1) {
    Must(trainer->Join(Must(
        ConnectGroup({.rank = rank, .size = size, .timeout = absl::Minutes(2)},
                     std::make_shared<FolderRendezvous>(folder)))));
  }
  for (int step = 1; step <= 100; ++step) {
    Must(trainer->Step(BatchOf(board, step, shards),
                       {.learning_rate = 0.003F, .average_rate = 0.2F}));
    if (step == 2 || step == 100) {
      Must(WriteFileAtomically(folder / absl::StrCat(rank, "-after-", step),
                               Must(trainer->Save())));
    }
  }
}

}  // namespace
}  // namespace spar::net

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  std::vector<int> shards;
  for (size_t i = 3; i < words.size(); ++i)
    shards.push_back(std::stoi(words[i]));
  spar::net::Train(words.at(0), std::stoi(words.at(1)), std::stoi(words.at(2)),
                   shards);
}
