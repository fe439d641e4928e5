#ifndef SPAR_LEARNER_TRAINING_BORROWED_GAMES_H_
#define SPAR_LEARNER_TRAINING_BORROWED_GAMES_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "absl/status/statusor.h"
#include "games/game.h"
#include "learner/notify.h"
#include "learner/storage/game_log.h"
#include "learner/training/replay_window.h"
#include "proto/service.pb.h"

namespace spar::learner {

// The games of other runs that a run trains on. They stay in those runs'
// folders, and are the ones that were there when it began. One in twenty is
// held out, by its ID, and so is the same for every run that borrows it.
class BorrowedGames {
 public:
  // `sources` are parents of the run in `dir`. There may be none.
  BorrowedGames(std::vector<v1::Parent> sources, Path dir,
                std::shared_ptr<const Game> game, Notify notify);

  // Those held out included.
  const GameTotals& totals() const { return totals_; }

  // Reads as many as the config's window has memory for, to train on them
  // alone. Refuses a source that is gone, or whose folder holds another run.
  absl::Status Load(const v1::Config& config, const std::stop_token& stop);
  // After Load. The targets of those held out are their real results, so that
  // losses compare whatever a run's lambda.
  const ReplayWindow& loaded() const { return *loaded_; }
  const ReplayWindow& held_out() const { return *held_out_; }
  // Leaves those two empty.
  void Unload();

  // Adds the latest games of each source before those that the window has, as
  // far as `wanted` and its memory allow. A source that is gone is passed over.
  absl::Status FillForTraining(ReplayWindow& window, int64_t wanted,
                               float lambda, const std::stop_token& stop) const;

 private:
  struct Selection {
    bool held_out;
    int64_t wanted;
    float lambda;
  };

  absl::Status CheckSource(const v1::Parent& source) const;
  absl::Status Fill(ReplayWindow& window, const Selection& selection,
                    const std::stop_token& stop) const;

  const std::vector<v1::Parent> sources_;
  const Path dir_;
  const std::shared_ptr<const Game> game_;
  const Notify notify_;
  GameTotals totals_;
  std::optional<ReplayWindow> loaded_;
  std::optional<ReplayWindow> held_out_;
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_TRAINING_BORROWED_GAMES_H_
