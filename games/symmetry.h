#ifndef SPAR_GAMES_SYMMETRY_H_
#define SPAR_GAMES_SYMMETRY_H_

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "base/encoding.h"

namespace spar {

// Item i says where number i goes.
using Permutation = std::vector<uint16_t>;

// A way to show the network a position as another that plays alike. What stands
// at a point moves with its planes, its policy logits and its owner.
struct Symmetry {
  Permutation points;
  // These change nothing if they are empty.
  Permutation planes = {};
  Permutation globals = {};
  Permutation policy_planes = {};
  Permutation policy_extras = {};

  static Symmetry Identity(const Encoding& encoding);

  void MovePoints(std::span<const PointBits> from,
                  std::span<PointBits> to) const;
  void MoveGlobals(std::span<const float> from, std::span<float> to) const;
  int MovePolicyIndex(const Encoding& encoding, int index) const;

  auto operator<=>(const Symmetry&) const = default;
};

}  // namespace spar

#endif  // SPAR_GAMES_SYMMETRY_H_
