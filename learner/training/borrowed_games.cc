#include "learner/training/borrowed_games.h"

#include <cmath>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "learner/lineage.h"
#include "learner/storage/stored_games.h"
#include "learner/training/schedule.h"

namespace spar::learner {
namespace {

constexpr uint64_t kGamesPerHeldOut = 20;
constexpr int64_t kHeldOutPositions = 20'000;

}  // namespace

BorrowedGames::BorrowedGames(std::vector<v1::Parent> sources, Path dir,
                             std::shared_ptr<const Game> game, Notify notify)
    : sources_(std::move(sources)),
      dir_(std::move(dir)),
      game_(std::move(game)),
      notify_(std::move(notify)) {
  for (const v1::Parent& source : sources_) {
    totals_.games += source.games();
    totals_.trainable_positions += source.trainable_positions();
  }
}

absl::Status BorrowedGames::CheckSource(const v1::Parent& source) const {
  const Path path = PathOf(source, dir_);
  const auto database = RunDatabase::Read({path});
  if (database.ok() && (*database)->run_id() == source.origin())
    return absl::OkStatus();
  return absl::NotFoundError(
      "the run whose games this one trains on is not in " + path.string());
}

absl::Status BorrowedGames::Load(const v1::Config& config,
                                 const std::stop_token& stop) {
  for (const v1::Parent& source : sources_)
    SPAR_RETURN_IF_ERROR(CheckSource(source));
  const int64_t bytes = int64_t{config.window().max_megabytes()} << 20;
  SPAR_RETURN_IF_ERROR(FillForTraining(
      loaded_.emplace(game_, bytes), totals_.trainable_positions,
      ValueLambda(config.training(), totals_.games), stop));
  SPAR_RETURN_IF_ERROR(
      Fill(held_out_.emplace(game_, bytes),
           {.held_out = true, .wanted = kHeldOutPositions, .lambda = 1}, stop));
  if (loaded_->positions() == 0 && !stop.stop_requested())
    return BadInput("--games-from: there are no games to train on");
  notify_(absl::StrCat("training on ", loaded_->positions(),
                       " positions of other runs' games, and testing on ",
                       held_out_->positions()));
  return absl::OkStatus();
}

void BorrowedGames::Unload() {
  loaded_->Clear();
  held_out_->Clear();
}

absl::Status BorrowedGames::FillForTraining(ReplayWindow& window,
                                            int64_t wanted, float lambda,
                                            const std::stop_token& stop) const {
  return Fill(window, {.held_out = false, .wanted = wanted, .lambda = lambda},
              stop);
}

absl::Status BorrowedGames::Fill(ReplayWindow& window,
                                 const Selection& selection,
                                 const std::stop_token& stop) const {
  absl::flat_hash_set<std::pair<uint64_t, uint64_t>>
      seen;  // Forks share games.
  int64_t positions_left = totals_.trainable_positions;
  for (const v1::Parent& source : sources_) {
    // Each gets a part of the room that is left, by its size.
    const double share = static_cast<double>(source.trainable_positions()) /
                         static_cast<double>(positions_left);
    positions_left -= source.trainable_positions();
    if (source.trainable_positions() == 0 ||
        window.positions() >= selection.wanted)
      continue;
    if (const absl::Status found = CheckSource(source); !found.ok()) {
      notify_(found.message());
      continue;
    }
    const double most_positions =
        std::lerp(window.positions(), selection.wanted, share);
    const double most_bytes =
        std::lerp(window.bytes(), window.max_bytes(), share);
    const auto take = [&](int64_t number, const v1::GameRecord& record) {
      const bool held_out = record.sequence() % kGamesPerHeldOut == 1;
      if (number > source.games() || held_out != selection.held_out ||
          !seen.emplace(record.actor(), record.sequence()).second)
        return !stop.stop_requested();
      auto samples = Replay(record, *game_, selection.lambda);
      if (!samples.ok()) {
        notify_(absl::StrCat("skipped game ", number, " of ", source.path(),
                             ": ", samples.status().message()));
      } else if (!window.AddOlder(*std::move(samples), selection.wanted)) {
        return false;
      }
      return !stop.stop_requested() &&
             static_cast<double>(window.positions()) < most_positions &&
             static_cast<double>(window.bytes()) < most_bytes;
    };
    SPAR_RETURN_IF_ERROR(ReadStoredGames(
        FileSystem::Real(), RunFolder{PathOf(source, dir_)}.games(),
        GameOrder::kLatestFirst, notify_, take));
  }
  return absl::OkStatus();
}

}  // namespace spar::learner
