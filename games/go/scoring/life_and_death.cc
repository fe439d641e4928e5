#include "games/go/scoring/life_and_death.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "base/random.h"
#include "games/go/scoring/area.h"

namespace spar::go {
namespace {

using FightCells = LifeProblem::Cells;
using CellList = absl::InlinedVector<int, 64>;

constexpr int kPassCell = 64 * 6;
// No eye space of more points can be kept to one eye.
constexpr int kLargestNakade = 6;

// The point of an eye space that has the most neighbours in it.
int VitalPoint(const Board<6>& board, const FightCells& space) {
  std::pair<int, int> best;
  space.ForEach([&](int cell) {
    best = std::max(
        best, {(board.Beside(FightCells::Of(cell)) & space).count(), cell});
  });
  return best.second;
}

// Whether a stone on the vital point would keep `space` to one eye.
bool IsNakade(const Board<6>& board, const FightCells& space) {
  if (space.count() > kLargestNakade) return false;
  const FightCells vital = FightCells::Of(VitalPoint(board, space));
  const FightCells rest = space - vital - board.Beside(vital);
  return rest.none() ||
         (rest.count() == 1 && (board.Beside(rest) & space).count() == 2);
}

// The position in a LifeProblem, as play goes on.
class Fight {
 public:
  explicit Fight(const LifeProblem& problem)
      : problem_(&problem),
        board_(problem.board),
        safe_(board_.all() - problem.region - board_.empty()),
        mover_(problem.mover),
        has_ko_threat_(problem.mover == problem.defender),
        moves_left_(20 + (3 * problem.region.count())) {}

  Colour mover() const { return mover_; }
  const Board<6>& board() const { return board_; }
  bool over() const { return passes_ >= 2 || moves_left_ <= 0; }

  // Whoever has the target's points, as the board stands.
  Colour leader() const {
    const Colour defender = problem_->defender;
    const FightCells& stones = board_.stones(defender);
    const FightCells kept =
        problem_->target - board_.stones(Opponent(defender));
    const FightCells reach =
        board_.Flood(kept, board_.empty() & problem_->region);
    return ((kept | board_.Beside(reach)) & stones).any() ? defender
                                                          : Opponent(defender);
  }

  CellList LegalMoves() const {
    CellList moves = {kPassCell};
    Open().ForEach([&](int cell) {
      if (Board<6> after = board_; after.Play(mover_, cell, safe_))
        moves.push_back(cell);
    });
    return moves;
  }

  void Play(int move) {
    const FightCells before = board_.stones(Opponent(mover_));
    if (move == kPassCell) {
      passes_ = board_.ko() == Board<6>::kNoCell ? passes_ + 1 : 0;
      board_.Pass();
      if (mover_ == problem_->defender) has_ko_threat_ = false;
    } else {
      passes_ = 0;
      if (move == board_.ko()) has_ko_threat_ = false;
      board_.Play(mover_, move, safe_);
    }
    mover_ = Opponent(mover_);
    captured_ = before - board_.stones(mover_);
    last_move_ = move;
    --moves_left_;
    if ((captured_ & problem_->target).count() > kLargestNakade &&
        mover_ == problem_->defender)
      moves_left_ = 0;
  }

  // A playout's move: mostly an urgent one, if there is any.
  int SensibleMove(Random& random) const {
    const bool leads = problem_->target.any() && leader() == mover_;
    if (leads && passes_ > 0) return kPassCell;
    const FightCells open = Open();
    for (const FightCells& choice :
         {random.Below(10) > 0 ? UrgentPoints() & open : FightCells(),
          open - OwnEyes()}) {
      CellList cells;
      choice.ForEach([&](int cell) { cells.push_back(cell); });
      for (; !cells.empty(); cells.pop_back()) {
        std::swap(cells[random.Below(static_cast<int>(cells.size()))],
                  cells.back());
        if (IsSound(cells.back(), leads)) return cells.back();
      }
    }
    return kPassCell;
  }

 private:
  FightCells Open() const {
    const FightCells open = board_.empty() & problem_->region;
    if (board_.ko() == Board<6>::kNoCell ||
        (mover_ == problem_->defender && has_ko_threat_))
      return open;
    return open - FightCells::Of(board_.ko());
  }

  FightCells OwnEyes() const {
    return board_.empty() - board_.Beside(board_.all() - board_.stones(mover_));
  }

  // The last liberty of a chain in atari, or nothing.
  FightCells Atari(const Board<6>& board, Colour colour,
                   const FightCells& chain) const {
    const FightCells liberties = board.Liberties(chain);
    const bool safe =
        (board.Beside(chain) & board.stones(colour) & safe_).any();
    return !safe && liberties.count() == 1 ? liberties : FightCells();
  }

  // The vital point of a capture, or the ways to answer an atari.
  FightCells UrgentPoints() const {
    if (last_move_ == kPassCell) return {};
    if (captured_.count() > 2)
      return FightCells::Of(VitalPoint(board_, captured_));
    const Colour enemy = Opponent(mover_);
    const FightCells own = board_.stones(mover_) - safe_;
    const FightCells theirs = board_.stones(enemy) - safe_;
    FightCells points;
    FightCells attackers = FightCells::Of(last_move_);
    board_.ForEachPart(board_.Beside(attackers) & own, own,
                       [&](const FightCells& chain) {
                         const FightCells escape = Atari(board_, mover_, chain);
                         points |= escape;
                         if (escape.any()) attackers |= board_.Beside(chain);
                       });
    board_.ForEachPart(attackers & theirs, theirs,
                       [&](const FightCells& chain) {
                         points |= Atari(board_, enemy, chain);
                       });
    return points;
  }

  // Legal, and no self-atari but a sacrifice that might kill.
  bool IsSound(int cell, bool leads) const {
    Board<6> after = board_;
    if (!after.Play(mover_, cell, safe_)) return false;
    if ((board_.stones(Opponent(mover_)) & after.empty()).any()) return true;
    const FightCells chain =
        after.Flood(FightCells::Of(cell), after.stones(mover_) - safe_);
    return Atari(after, mover_, chain).none() ||
           (!leads && IsNakade(after, chain));
  }

  const LifeProblem* problem_;
  Board<6> board_;
  FightCells safe_;
  FightCells captured_;  // By the last move.
  Colour mover_;
  bool has_ko_threat_;  // The defender's.
  int last_move_ = kPassCell;
  int passes_ = 0;
  int moves_left_;
};

// UCT with RAVE.
class FightSearch {
 public:
  explicit FightSearch(const LifeProblem& problem) : root_(problem) {}

  Colour Simulate() {
    Fight fight = root_;
    moves_.clear();
    path_.assign(1, 0);
    while (!fight.over() && nodes_[path_.back()].own.visits > 0) {
      if (nodes_[path_.back()].children == 0) Expand(path_.back(), fight);
      path_.push_back(Select(nodes_[path_.back()]));
      fight.Play(moves_.emplace_back(nodes_[path_.back()].move));
    }
    while (!fight.over())
      fight.Play(moves_.emplace_back(fight.SensibleMove(random_)));
    BackUp(fight.leader());
    return fight.leader();
  }

 private:
  struct Tally {
    void Add(bool won) {
      ++visits;
      wins += won ? 1 : 0;
    }

    float visits = 0;
    float wins = 0;  // Of the side that makes the node's move.
  };
  struct FightNode {
    int move = kPassCell;
    int first_child = 0;
    int children = 0;
    Tally own = {};
    Tally later = {.visits = 2, .wins = 1};  // With the move made at any time.
  };

  std::span<FightNode> ChildrenOf(const FightNode& node) {
    return std::span(nodes_).subspan(node.first_child, node.children);
  }

  void Expand(int node, const Fight& fight) {
    const CellList moves = fight.LegalMoves();
    nodes_[node].first_child = static_cast<int>(nodes_.size());
    nodes_[node].children = static_cast<int>(moves.size());
    for (const int move : moves) nodes_.push_back({.move = move});
  }

  int Select(const FightNode& node) {
    constexpr float kExploration = 0.15F;
    constexpr float kRaveVisits = 20;
    const float reach = kExploration * std::sqrt(std::log(node.own.visits + 1));
    const auto urgency = [&](const FightNode& child) {
      const float trust = std::min(child.later.visits, kRaveVisits);
      const float mean =
          (child.own.wins + (trust * child.later.wins / child.later.visits)) /
          (child.own.visits + trust);
      return mean + (reach / std::sqrt(child.own.visits + 1));
    };
    return static_cast<int>(
        &*std::ranges::max_element(ChildrenOf(node), {}, urgency) -
        nodes_.data());
  }

  void BackUp(Colour winner) {
    // For each point, the ply on which it was next played.
    std::array<int, kPassCell + 1> next_ply;
    next_ply.fill(-1);
    for (int ply = static_cast<int>(moves_.size()); ply >= 0; --ply) {
      const Colour mover =
          ply % 2 == 0 ? root_.mover() : Opponent(root_.mover());
      if (ply < std::ssize(moves_) && moves_[ply] != kPassCell)
        next_ply[moves_[ply]] = ply;
      if (ply >= std::ssize(path_)) continue;
      FightNode& node = nodes_[path_[ply]];
      node.own.Add(mover != winner);
      for (FightNode& child : ChildrenOf(node)) {
        const int played = next_ply[child.move];
        if (played >= 0 && (played - ply) % 2 == 0)
          child.later.Add(mover == winner);
      }
    }
  }

  Fight root_;
  Random random_{0};
  std::vector<FightNode> nodes_{1};
  std::vector<int> path_;
  std::vector<int> moves_;
};

}  // namespace

std::vector<float> OwnershipByPlayouts(const Board<6>& board,
                                       absl::FunctionRef<bool()> go_on) {
  constexpr int kPlayouts = 64;
  std::vector<float> ownership(board.all().count());
  Random random(0);
  for (int i = 0; i < kPlayouts && go_on(); ++i) {
    const Colour mover = i % 2 == 0 ? Colour::kBlack : Colour::kWhite;
    const LifeProblem problem = {.board = board,
                                 .region = board.all(),
                                 .target = {},
                                 .defender = Opponent(mover),
                                 .mover = mover};
    Fight fight(problem);
    while (!fight.over()) fight.Play(fight.SensibleMove(random));
    for (const Colour colour : {Colour::kBlack, Colour::kWhite}) {
      Area(fight.board(), colour).ForEach([&](int cell) {
        ownership[board.PointOf(cell)] +=
            static_cast<float>(SignOf(colour)) / kPlayouts;
      });
    }
  }
  return ownership;
}

float ChanceToLive(const LifeProblem& problem, bool expected,
                   absl::FunctionRef<bool()> go_on) {
  constexpr int kFirstRound = 64;
  constexpr int kRounds = 7;
  constexpr float kCertain = 0.98F;
  FightSearch search(problem);
  float chance = 0;
  // Each round is twice as long as the last, and needs less to end the search.
  for (int round = 0; round < kRounds; ++round) {
    const int playouts = kFirstRound << round;
    int lives = 0;
    for (int i = 0; i < playouts; ++i) {
      if (!go_on()) return expected ? 1 : 0;
      lives += search.Simulate() == problem.defender ? 1 : 0;
    }
    chance = static_cast<float>(lives) / static_cast<float>(playouts);
    const float support = expected ? chance : 1 - chance;
    if (support > 0.9F - (0.1F * static_cast<float>(round))) break;
    if (round >= kRounds / 2 && support < 1 - kCertain) break;
  }
  return chance;
}

}  // namespace spar::go
