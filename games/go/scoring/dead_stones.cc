#include "games/go/scoring/dead_stones.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "games/go/board.h"
#include "games/go/scoring/area.h"
#include "games/go/scoring/life_and_death.h"

namespace spar::go {
namespace {

// Mean ownerships, from the side of the stones or the territory.
constexpr float kFirmHold = 0.7F;
constexpr float kLikelyHold = 0.4F;
constexpr float kLostHold = -0.3F;

// A territory of so many points has room for two eyes, and a group of so many
// stones is not given up unnoticed.
constexpr int kLarge = 7;

// Playouts kill badly, so it takes more to prove life than death. Less will do
// if it holds whoever moves first, as in a seki many of the moves tried lose.
constexpr float kProvesLife = 0.9F;
constexpr float kProvesLifeEitherWay = 0.8F;
constexpr float kProvesDeath = 0.3F;

class Examination {
 public:
  using Cells = LifeProblem::Cells;

  Examination(const Position& position, std::vector<float> ownership,
              absl::FunctionRef<bool()> go_on)
      : board_(BoardOf(position)),
        ownership_(std::move(ownership)),
        go_on_(go_on) {
    const std::vector<float> played = OwnershipByPlayouts(board_, go_on);
    for (size_t point = 0; point < played.size(); ++point)
      ownership_[point] += (1 - std::abs(ownership_[point])) * played[point];
    for (const Colour colour : {Colour::kBlack, Colour::kWhite}) {
      const Cells territory = SafeTerritory(board_, colour);
      const Cells safe = territory | ChainsBeside(territory, colour);
      Give(safe, colour, 1);
      proved_ |= safe;
    }
    dead_ = ChainsBelow(kLostHold, Colour::kBlack) |
            ChainsBelow(kLostHold, Colour::kWhite);
    dead_ |= Abandoned(Colour::kBlack) | Abandoned(Colour::kWhite);
    if (!IsSparse(position)) return;
    // Nothing is dead yet in the open.
    const Cells ground = board_.empty() | dead_;
    board_.ForEachPart(dead_ - proved_, ground, [&](const Cells& region) {
      if (2 * region.count() <= board_.all().count()) return;
      proved_ |= region & dead_;
      dead_ -= region;
    });
  }

  // The largest first, as the fate of the others often hangs on theirs.
  std::vector<Cells> UnprovedChains() const {
    std::vector<Cells> chains;
    for (const Colour colour : {Colour::kBlack, Colour::kWhite}) {
      board_.ForEachPart(board_.stones(colour) - proved_, board_.stones(colour),
                         [&](const Cells& chain) { chains.push_back(chain); });
    }
    std::ranges::stable_sort(chains, std::greater(), &Cells::count);
    return chains;
  }

  void Try(const Cells& chain) {
    LifeProblem problem = ProblemOf(chain);
    const Colour colour = problem.defender;
    if ((chain & dead_).none()) {
      if (ChanceToLive(problem, /*expected=*/true, go_on_) > kProvesDeath)
        return;
      dead_ |= chain;
      Give(chain, Opponent(colour), 1);
    } else {
      const float with_move = ChanceToLive(problem, /*expected=*/false, go_on_);
      if (with_move < kProvesLifeEitherWay) return;
      // A few stones that would need another move have been given up.
      problem.mover = Opponent(colour);
      const Cells group =
          problem.region & board_.stones(colour) & (dead_ | overruled_);
      if ((group.count() < kLarge || with_move < kProvesLife) &&
          ChanceToLive(problem, /*expected=*/false, go_on_) <
              kProvesLifeEitherWay)
        return;
      // Their neighbours were thought dead because they were.
      const Cells friends = ChainsBeside(board_.Liberties(chain), colour);
      Give((friends & dead_) - proved_, colour, 0);
      dead_ -= (chain | friends) - proved_;
      Give(chain, colour, 1);
    }
    overruled_ |= problem.region;
  }

  Verdict Conclude(const Position& position) && {
    Verdict verdict;
    verdict.dead = board_.PointsOf(dead_);
    verdict.count = CountWithout(position, verdict.dead);
    overruled_.ForEach([&](int cell) {
      const int point = board_.PointOf(cell);
      ownership_[point] = verdict.count.owners[point];
    });
    verdict.ownership = std::move(ownership_);
    return verdict;
  }

 private:
  // How far `cells` are expected to be `colour`'s, on average.
  float Hold(const Cells& cells, Colour colour) const {
    float black = 0;
    cells.ForEach([&](int cell) { black += ownership_[board_.PointOf(cell)]; });
    return SignOf(colour) * black / static_cast<float>(cells.count());
  }

  void Give(const Cells& cells, Colour colour, float hold) {
    cells.ForEach([&](int cell) {
      ownership_[board_.PointOf(cell)] = SignOf(colour) * hold;
    });
  }

  // Those of `colour` that lie on or next to `cells`.
  Cells ChainsBeside(const Cells& cells, Colour colour) const {
    const Cells& stones = board_.stones(colour);
    return board_.Flood((cells | board_.Beside(cells)) & stones, stones);
  }

  Cells ChainsWhere(Colour colour,
                    absl::FunctionRef<bool(const Cells&)> test) const {
    const Cells& stones = board_.stones(colour);
    Cells chains;
    board_.ForEachPart(stones, stones, [&](const Cells& chain) {
      if (test(chain)) chains |= chain;
    });
    return chains;
  }

  Cells ChainsBelow(float hold, Colour colour) const {
    return ChainsWhere(
        colour, [&](const Cells& chain) { return Hold(chain, colour) < hold; });
  }

  // Doubtful chains that are all that keeps a large region from the opponent.
  // Had the players thought them alive, they would have divided that region.
  Cells Abandoned(Colour colour) const {
    const Board<6> lifted = board_.Without(dead_);
    const Cells doubtful = ChainsBelow(kFirmHold, colour) - dead_;
    const Cells firm = lifted.stones(colour) - doubtful;
    const Cells own = Area(lifted, colour);
    Cells abandoned;
    board_.ForEachPart(doubtful, lifted.empty() | doubtful,
                       [&](const Cells& region) {
                         const Cells neutral = region - own;
                         if (neutral.count() > kLarge &&
                             (board_.Beside(region) & firm).none() &&
                             Hold(neutral, Opponent(colour)) > kLikelyHold)
                           abandoned |= region & doubtful;
                       });
    return abandoned;
  }

  // The stones that no fight over `chain` puts at risk: those with liberties to
  // spare, and the walls of a large territory elsewhere.
  Cells Walls(const Cells& chain) const {
    constexpr int kSpareLiberties = 4;
    const Cells ground = board_.empty() | dead_;
    const Cells elsewhere = ground - board_.Flood(chain, ground);
    Cells walls;
    for (const Colour colour : {Colour::kBlack, Colour::kWhite}) {
      const Cells contested = board_.Beside(board_.stones(Opponent(colour)));
      walls |= ChainsWhere(colour, [&](const Cells& other) {
        return Hold(other, colour) > kFirmHold &&
               (board_.Liberties(other) - contested).count() >= kSpareLiberties;
      });
      board_.ForEachPart(elsewhere, ground, [&](const Cells& territory) {
        if (territory.count() >= kLarge && Hold(territory, colour) > kFirmHold)
          walls |= ChainsBeside(territory, colour) - dead_;
      });
    }
    return walls - chain;
  }

  // Grows from `chain` up to the walls, or until it has too many empty points.
  // It keeps near the defender's stones, and attackers short of liberties.
  Cells RegionAround(const Cells& chain, Colour colour) const {
    constexpr int kMostEmptyPoints = 20;
    constexpr int kFewLiberties = 3;
    const Cells room = board_.all() - proved_ - Walls(chain);
    const Cells shared = board_.Beside(board_.stones(colour));
    const Cells weak = ChainsWhere(Opponent(colour), [&](const Cells& other) {
      const Cells liberties = board_.Liberties(other);
      return liberties.count() <= kFewLiberties ||
             (liberties - shared).count() < kFewLiberties;
    });
    const auto with_chains = [&](const Cells& cells) {
      Cells whole = cells;
      for (const Colour side : {Colour::kBlack, Colour::kWhite})
        whole |= board_.Flood(cells & board_.stones(side), board_.stones(side));
      return whole;
    };
    Cells region = with_chains(chain | (board_.Beside(chain) & room));
    while (true) {
      Cells near = region & (board_.stones(colour) | weak);
      for (int step = 0; step < 2; ++step) near |= board_.Beside(near) & room;
      const Cells next = with_chains(
          region | ((board_.Beside(region) & room) - (board_.empty() - near)));
      if ((next - region).none() ||
          (next & board_.empty()).count() > kMostEmptyPoints)
        return region;
      region = next;
    }
  }

  // The owner moves first. Each point outside the region gets a stone of the
  // side that it is expected to go to, or in doubt of the side that `chain` is.
  LifeProblem ProblemOf(const Cells& chain) const {
    const Colour colour = (chain & board_.stones(Colour::kBlack)).any()
                              ? Colour::kBlack
                              : Colour::kWhite;
    const Colour favoured = (chain & dead_).any() ? Opponent(colour) : colour;
    LifeProblem problem = {.board = board_,
                           .region = RegionAround(chain, colour),
                           .target = chain,
                           .defender = colour,
                           .mover = colour};
    const Cells outside = board_.all() - problem.region;
    problem.board.TakeOff(outside);
    outside.ForEach([&](int cell) {
      const bool lost = Hold(Cells::Of(cell), favoured) < -kLikelyHold;
      problem.board.SetUp(lost ? Opponent(favoured) : favoured, cell);
    });
    // Stones also live if their capture gives up enemy stones locked with them.
    const Cells liberties = board_.Liberties(chain);
    problem.target |= ChainsWhere(Opponent(colour), [&](const Cells& other) {
      return (board_.Beside(chain) & other).any() &&
             (board_.Liberties(other) - liberties).none();
    });
    return problem;
  }

  Board<6> board_;
  std::vector<float> ownership_;
  absl::FunctionRef<bool()> go_on_;
  Cells proved_;
  Cells dead_;
  Cells overruled_;  // Where a search has refuted the estimate.
};

}  // namespace

bool IsSparse(const Position& position) {
  const Rules& rules = position.rules();
  return rules.points() - BoardOf(position).empty().count() < 2 * rules.size;
}

Verdict JudgeStones(const Position& position, std::vector<float> ownership,
                    absl::FunctionRef<bool()> go_on) {
  Examination examination(position, std::move(ownership), go_on);
  for (const Examination::Cells& chain : examination.UnprovedChains()) {
    if (go_on()) examination.Try(chain);
  }
  return std::move(examination).Conclude(position);
}

}  // namespace spar::go
