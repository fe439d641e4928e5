#include "games/go/scoring/territory.h"

#include <array>

#include "games/go/scoring/area.h"

namespace spar::go {
namespace {

constexpr std::array kBothColours = {Colour::kBlack, Colour::kWhite};

template <int Words, typename Test>
Bitboard<Words> CellsWhere(const Bitboard<Words>& cells, const Test& test) {
  Bitboard<Words> chosen;
  cells.ForEach([&](int cell) {
    if (test(cell)) chosen |= Bitboard<Words>::Of(cell);
  });
  return chosen;
}

// Those of `cells` that have at least `count` neighbours in `among`.
template <int Words>
Bitboard<Words> WithNeighbours(const Board<Words>& board,
                               const Bitboard<Words>& cells, int count,
                               const Bitboard<Words>& among) {
  return CellsWhere(cells & board.Beside(among), [&](int cell) {
    return (board.Beside(Bitboard<Words>::Of(cell)) & among).count() >= count;
  });
}

// Whether an enemy who pushes into `gap` can be blocked on the point ahead.
// The steps `ahead` and `aside` are at right angles, and `friendly` is where no
// enemy lives and no stone of one's own has died.
template <int Words>
bool CanBlockPush(const Board<Words>& board, const Bitboard<Words>& own,
                  const Bitboard<Words>& friendly, int gap, int ahead,
                  int aside) {
  const auto in = [gap](const Bitboard<Words>& cells, int step) {
    return gap + step >= 0 && gap + step < 64 * Words && cells.Has(gap + step);
  };
  const auto stone = [&](int step) { return in(own, step); };
  const auto clear = [&](int step) { return in(friendly, step); };
  const auto edge = [&](int step) { return !in(board.all(), step); };
  if (!stone(aside) || !clear(ahead)) return false;
  // Between two knight's moves from the one stone.
  if (stone(ahead - aside) && stone(-ahead - aside) && clear(-aside) &&
      clear(-ahead) && clear(aside + ahead) && clear(aside - ahead))
    return true;
  // In a one-point jump, to another stone or to the edge.
  if (!stone(-aside) && !edge(-aside)) return false;
  if (stone(-aside) && edge(-ahead)) return true;
  if (!clear(ahead - aside) && !edge(-aside)) return false;
  return stone(ahead + aside) || (clear(ahead + aside) && clear(-ahead));
}

// The neutral points through which `colour` cannot be cut or entered, such as
// those of a bamboo joint.
template <int Words>
Bitboard<Words> GuardedGaps(const Board<Words>& board,
                            const Board<Words>& living, Colour colour) {
  const Bitboard<Words>& own = living.stones(colour);
  const Bitboard<Words> friendly = board.all() - (board.stones(colour) - own) -
                                   living.stones(Opponent(colour));
  const int row = board.size() + 1;
  return CellsWhere(board.Liberties(own) - Area(living, colour), [&](int gap) {
    for (const int across : {-1, 1}) {
      for (const int down : {-row, row}) {
        if (CanBlockPush(board, own, friendly, gap, across, down) ||
            CanBlockPush(board, own, friendly, gap, down, across))
          return true;
      }
    }
    return false;
  });
}

// A connected stretch of a group's ground, and the eyes that it is good for.
template <int Words>
class EyeSpace {
 public:
  using Cells = Bitboard<Words>;

  // `space` is all of it, and `cuts` are its false points.
  EyeSpace(const Board<Words>& board, Colour owner, const Cells& space,
           const Cells& cuts)
      : board_(board),
        enemy_(Opponent(owner)),
        room_(space - cuts),
        vacant_(room_ & board.empty()),
        prisoners_(room_ & board.stones(enemy_)),
        throw_ins_(space & cuts & board.stones(enemy_)) {
    // No eye can be made beside a throw-in, or beside a prisoner that has
    // joined one or has two ways to. Where one move would do that, or where the
    // space lies open, the owner has a point to fill first.
    const Cells open_cuts = cuts & board.empty();
    const Cells wedges = throw_ins_ | (prisoners_ & board.Beside(throw_ins_)) |
                         WithNeighbours(board, prisoners_, 2, open_cuts);
    const Cells leaks = (board.empty() - room_) |
                        (vacant_ & board.Beside(throw_ins_)) |
                        (prisoners_ & board.Beside(open_cuts));
    mendable_ =
        room_ - board.Beside(wedges) - WithNeighbours(board, room_, 2, leaks);
    sound_ = mendable_ - board.Beside(leaks);
  }

  // Up to two. Where it depends on who moves first, the owner does.
  int Eyes() const {
    if (IsRoomy() || OneMoveDivides() || EitherOfTwoMovesDivides() ||
        CaptureLeavesLife())
      return 2;
    return mendable_.any() || prisoners_.count() >= kPrisonersForAnEye ? 1 : 0;
  }

 private:
  static constexpr int kPrisonersForAnEye = 5;
  static constexpr int kPrisonersForLife = 8;
  static constexpr int kRoomForLife = 6;
  static constexpr int kLargestDeadShape = 6;

  // Too large to kill, whatever its shape.
  bool IsRoomy() const {
    const int usable = sound_.count() - (room_ - mendable_).count() -
                       Inner(prisoners_, 2).count();
    return usable >= kRoomForLife || prisoners_.count() >= kPrisonersForLife ||
           Inner(vacant_, 3).count() + Inner(vacant_, 4).count() >=
               kRoomForLife;
  }

  bool OneMoveDivides() const {
    return CellsWhere(Inner(vacant_, 2) - Barred(),
                      [&](int cell) {
                        const Cells move = Cells::Of(cell);
                        // Beside a lone throw-in, the move mends as well.
                        const bool mends =
                            (board_.Beside(move) & throw_ins_).count() == 1;
                        return Parts(room_ - move,
                                     mends ? mendable_ : sound_) >= 2;
                      })
        .any();
  }

  // A waist two points wide, as in the middle of a rectangular six.
  bool EitherOfTwoMovesDivides() const {
    const Cells waist = Inner(mendable_, 3);
    const Cells off_edge = WithNeighbours(board_, waist, 4, board_.all());
    const Cells partners = vacant_ | WithNeighbours(board_, waist, 2, vacant_);
    bool divides = false;
    ((off_edge & vacant_) - Barred()).ForEach([&](int cell) {
      const Cells move = Cells::Of(cell);
      (board_.Beside(move) & waist & partners).ForEach([&](int partner) {
        const Cells rest = room_ - move - Cells::Of(partner);
        // A prisoner in the waist takes more room to deal with.
        divides |= Parts(rest, sound_) >= 2 &&
                   Parts(rest, sound_, 2) >= (vacant_.Has(partner) ? 1 : 2);
      });
    });
    return divides;
  }

  // The enemy may add to the prisoners on the points that the owner cannot
  // play, and may stop one short of all.
  bool CaptureLeavesLife() const {
    if (prisoners_.none()) return false;
    const Cells barred = Barred();
    const Cells most = prisoners_ | barred;
    return IsLivingShape(most) &&
           CellsWhere(barred, [&](int spared) {
             return !IsLivingShape(most - Cells::Of(spared));
           }).none();
  }

  // Each part is an eye, and of two vital points the owner gets one.
  bool IsLivingShape(const Cells& shape) const {
    const int parts = Parts(shape, shape);
    const Cells vital = WithNeighbours(board_, shape, 3, shape) |
                        CellsWhere(shape, [&](int cell) {
                          return Parts(shape - Cells::Of(cell), shape) > parts;
                        });
    const int chances = vital.count() + (shape.count() > kLargestDeadShape);
    return parts + (chances / 2) - throw_ins_.count() >= 2;
  }

  // Where the owner has no move: on its own dead, or amid prisoners of which
  // none would be taken.
  Cells Barred() const {
    const Cells amid = vacant_ - board_.Beside(board_.all() - enemies());
    return (room_ - vacant_ - prisoners_) | CellsWhere(amid, [&](int cell) {
             bool captures = false;
             board_.ForEachPart(board_.Beside(Cells::Of(cell)), enemies(),
                                [&](const Cells& chain) {
                                  captures |=
                                      board_.Liberties(chain).count() == 1;
                                });
             return !captures;
           });
  }

  const Cells& enemies() const { return board_.stones(enemy_); }

  Cells Inner(const Cells& cells, int neighbours) const {
    return WithNeighbours(board_, cells, neighbours, room_);
  }

  // How many connected parts of `cells` hold at least `count` of `wanted`.
  int Parts(const Cells& cells, const Cells& wanted, int count = 1) const {
    int parts = 0;
    board_.ForEachPart(cells & wanted, cells, [&](const Cells& part) {
      parts += (part & wanted).count() >= count;
    });
    return parts;
  }

  const Board<Words>& board_;
  Colour enemy_;
  Cells room_;  // The space without its false points.
  Cells vacant_;
  Cells prisoners_;
  Cells throw_ins_;  // Prisoners on the false points.
  Cells mendable_;   // One move, at most, walls each of these in.
  Cells sound_;      // These need none.
};

// Stones that can be joined, through their own ground or neutral points.
template <int Words>
class Group {
 public:
  using Cells = Bitboard<Words>;

  // `reach` is all that the stones can get to, and the enemy cannot get to the
  // part of it that is `ground`.
  Group(const Board<Words>& board, Colour colour, const Cells& stones,
        const Cells& ground, const Cells& reach)
      : board_(board),
        colour_(colour),
        stones_(stones),
        ground_(ground),
        reach_(reach) {
    const Cells ends = ground - WithNeighbours(board, ground, 2, ground);
    cuts_ = CellsWhere(ends & board.Beside(stones), [&](int cell) {
      const Cells sides = board.Beside(Cells::Of(cell)) & (stones | ground);
      return (sides - JoinedWithout(cell, Cells::Of(sides.first()))).any();
    });
    board.ForEachPart(ground - cuts_, ground, [&](const Cells& space) {
      const int eyes = EyeSpace(board, colour, space, cuts_).Eyes();
      if (eyes > 0) true_eyes_ |= space - cuts_;
      eyes_ += eyes;
    });
  }

  bool has_two_eyes() const { return eyes_ >= 2; }
  const Cells& stones() const { return stones_; }
  const Cells& ground() const { return ground_; }
  const Cells& reach() const { return reach_; }

  // The points on which stones with no eye of their own hang. Where the enemy
  // has thrown a stone in, the point behind it goes on the capture.
  Cells MustFill() const {
    const Cells fills = CellsWhere(cuts_, [&](int cut) {
      const Cells sides = board_.Beside(Cells::Of(cut)) & stones_;
      return (sides - JoinedWithout(cut, true_eyes_)).any();
    });
    const Cells throw_ins = fills & board_.stones(Opponent(colour_));
    return fills | (board_.Beside(throw_ins) & ground_);
  }

 private:
  // What hangs together with `cells` once the point `cut` is lost. Only a stone
  // links the ground to a neutral point.
  Cells JoinedWithout(int cut, Cells cells) const {
    const Cells inside = (stones_ | ground_) - Cells::Of(cut);
    const Cells outside = reach_ - ground_;
    for (Cells before; (cells - before).any();) {
      before = cells;
      cells |= board_.Flood(cells & inside, inside);
      cells |= board_.Flood(cells & outside, outside);
    }
    return cells;
  }

  const Board<Words>& board_;
  Colour colour_;
  Cells stones_;
  Cells ground_;
  Cells reach_;
  Cells cuts_;  // Ends of the ground that alone hold the group together.
  Cells true_eyes_;
  int eyes_ = 0;
};

// `living` is the board without its dead.
template <int Words, typename Visit>
void ForEachGroup(const Board<Words>& board, const Board<Words>& living,
                  const Visit& visit) {
  using Cells = Bitboard<Words>;
  std::array<Cells, 2> passable;
  std::array<Cells, 2> touched;
  for (const Colour colour : kBothColours) {
    const int side = static_cast<int>(colour);
    const Cells gaps = GuardedGaps(board, living, Opponent(colour));
    passable[side] = board.all() - living.stones(Opponent(colour)) - gaps;
    const Cells reach = board.Flood(living.stones(colour), passable[side]);
    touched[side] = reach | (board.Beside(reach) & gaps);
  }
  for (const Colour colour : kBothColours) {
    const int side = static_cast<int>(colour);
    const Cells& stones = living.stones(colour);
    board.ForEachPart(stones, passable[side], [&](const Cells& reach) {
      visit(colour, Group(board, colour, reach & stones,
                          reach - stones - touched[1 - side], reach));
    });
  }
}

}  // namespace

template <int Words>
Unscored<Words> UnscoredPoints(const Board<Words>& board,
                               const Bitboard<Words>& dead) {
  const Board<Words> living = board.Without(dead);
  Unscored<Words> unscored;
  ForEachGroup(board, living, [&](Colour, const Group<Words>& group) {
    if (group.has_two_eyes()) {
      unscored.false_eyes |= group.MustFill();
    } else {
      unscored.seki_eyes |= group.ground();
    }
  });
  const Bitboard<Words> enclosed =
      Area(living, Colour::kBlack) | Area(living, Colour::kWhite);
  return {.seki_eyes = unscored.seki_eyes & enclosed,
          .false_eyes = unscored.false_eyes & enclosed};
}

template <int Words>
Bitboard<Words> SekiStones(const Board<Words>& board,
                           const Bitboard<Words>& dead) {
  using Cells = Bitboard<Words>;
  const Board<Words> living = board.Without(dead);
  const Cells open = board.empty() - board.Beside(board.all() - board.empty());
  std::array<Cells, 2> cramped;  // The reach of such groups, by colour.
  ForEachGroup(board, living, [&](Colour colour, const Group<Words>& group) {
    if (!group.has_two_eyes() &&
        ((group.reach() - group.ground()) & open).none())
      cramped[static_cast<int>(colour)] |= group.reach();
  });
  Cells stones;
  for (const Colour colour : kBothColours) {
    const Cells& own = cramped[static_cast<int>(colour)];
    const Cells& other = cramped[static_cast<int>(Opponent(colour))];
    stones |=
        board.Flood(board.Beside(other) & own, own) & living.stones(colour);
  }
  return stones;
}

template Unscored<2> UnscoredPoints(const Board<2>&, const Bitboard<2>&);
template Unscored<4> UnscoredPoints(const Board<4>&, const Bitboard<4>&);
template Unscored<6> UnscoredPoints(const Board<6>&, const Bitboard<6>&);
template Bitboard<6> SekiStones(const Board<6>&, const Bitboard<6>&);

}  // namespace spar::go
