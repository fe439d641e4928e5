#include "engine/gtp/go_search.h"

#include <algorithm>
#include <span>

#include "base/status.h"
#include "search/root_moves.h"

namespace spar::engine {
namespace {

// About how fast a subtree is copied when it is kept.
constexpr double kBytesKeptPerSecond = 1e9;

bool Continues(const GoGame& later, const GoGame& earlier) {
  return later.CountingRules() == earlier.CountingRules() &&
         later.set_up.black == earlier.set_up.black &&
         later.set_up.white == earlier.set_up.white &&
         later.set_up.mover == earlier.set_up.mover &&
         std::ranges::mismatch(later.plays, earlier.plays).in2 ==
             earlier.plays.end();
}

}  // namespace

GoSearch::GoSearch(const std::shared_ptr<const Game>& game,
                   const net::Network& network, const GoSearchOptions& options)
    : now_(options.now),
      threads_(game, network, options.threads),
      owners_(game, network),
      judge_(game, network),
      puct_(game,
            {.search_forced = true, .max_tree_bytes = options.max_tree_bytes},
            options.seed) {
  owners_.WantOwnership();
}

absl::Status GoSearch::WarmUp() {
  SPAR_RETURN_IF_ERROR(threads_.WarmUp());
  return judge_.WarmUp();
}

absl::Status GoSearch::Run(const GoGame& game, const GoTask& task) {
  if (task.filter || !AdvanceTo(game))
    puct_.Reset(*game.Resumed(), task.filter);
  root_.reset();
  bool wanted = true;
  do {
    const absl::Time pause = now_() + task.interval;
    SPAR_RETURN_IF_ERROR(threads_.Run(puct_, task.visits, [&] {
      wanted = task.go_on(puct_);
      return wanted && now_() < pause;
    }));
    if (task.report) SPAR_RETURN_IF_ERROR(task.report(*this));
  } while (wanted && !puct_.Done(task.visits));
  if (!task.filter) root_ = game;
  return absl::OkStatus();
}

void GoSearch::ForgetUnlessKeptWithin(absl::Duration time) {
  const auto bytes = static_cast<double>(puct_.tree().bytes());
  if (absl::Seconds(bytes / kBytesKeptPerSecond) > time) root_.reset();
}

// The tree knows nothing of moves out of turn, or of play after two passes.
bool GoSearch::AdvanceTo(const GoGame& game) {
  const auto awaits = [&](go::Colour colour) {
    return position().turn() != Turn::kOver && !position().stopped() &&
           position().mover() == colour;
  };
  if (!root_ || !Continues(game, *root_)) return false;
  for (const auto& [colour, move] :
       std::span(game.plays).subspan(root_->plays.size())) {
    if (!awaits(colour)) return false;
    puct_.Advance(move);
  }
  return awaits(game.mover);
}

absl::StatusOr<std::vector<float>> GoSearch::Ownership() {
  const std::vector<search::RootMove::Step> line =
      search::RootMovesOf(puct_).front().line;
  const std::unique_ptr<State> state = position().Clone();
  const size_t views = puct_.tree().game().symmetries().size();
  std::vector<int> slots;
  for (size_t view = 0; view < views; ++view) {
    slots.push_back(owners_.Add(*state, static_cast<int>(view)));
    if (view >= line.size()) continue;
    if (line[view].move == position().rules().pass()) break;
    state->Play(line[view].move);
  }
  SPAR_RETURN_IF_ERROR(owners_.Evaluate());

  std::vector<float> ownership(position().rules().points());
  const float weight =
      search::SignOf(position().turn()) / static_cast<float>(slots.size());
  for (const int slot : slots) {
    for (int point = 0; point < std::ssize(ownership); ++point)
      ownership[point] += weight * owners_.ownership(slot, point);
  }
  return ownership;
}

}  // namespace spar::engine
