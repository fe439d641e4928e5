#include "games/go/handicap.h"

#include <vector>

#include "games/game.h"
#include "games/go/rules.h"

namespace spar::go {

int MaxHandicap(int size, Placement placement) {
  if (placement == Placement::kFree) return (size * size) - 1;
  if (size < 7) return 0;
  return size == 7 || size % 2 == 0 ? 4 : 9;
}

std::vector<Move> HandicapPoints(const Rules& rules) {
  const int near = rules.size >= 13 ? 3 : 2;
  const int middle = rules.size / 2;
  const int far = rules.size - 1 - near;
  const auto at = [&](int x, int y) -> Move { return (y * rules.size) + x; };
  const Move centre = at(middle, middle);

  const bool book = rules.placement == Placement::kBook;
  std::vector<Move> points =
      book ? std::vector{at(near, near), at(far, far), at(near, far),
                         at(far, near), centre}
           : std::vector{at(near, far), at(far, near), at(near, near),
                         at(far, far)};
  points.insert(points.end(), {at(near, middle), at(far, middle),
                               at(middle, near), at(middle, far)});
  points.resize(rules.handicap);
  // GTP keeps the sides in pairs, and gives the odd stone to the centre.
  if (!book && rules.handicap >= 5 && rules.handicap % 2 == 1)
    points.back() = centre;
  return points;
}

int BonusPoints(HandicapBonus bonus, int stones) {
  if (stones < 2 || bonus == HandicapBonus::kNone) return 0;
  return bonus == HandicapBonus::kAll ? stones : stones - 1;
}

}  // namespace spar::go
