#include "games/symmetry.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace spar {
namespace {

int Permuted(const Permutation& permutation, int number) {
  return permutation.empty() ? number : permutation[number];
}

}  // namespace

Symmetry Symmetry::Identity(const Encoding& encoding) {
  Symmetry identity = {.points = Permutation(encoding.points())};
  std::iota(identity.points.begin(), identity.points.end(), 0);
  return identity;
}

void Symmetry::MovePoints(std::span<const PointBits> from,
                          std::span<PointBits> to) const {
  for (size_t point = 0; point < from.size(); ++point)
    to[points[point]] = from[point];
  if (planes.empty()) return;
  for (PointBits& bits : to) {
    PointBits moved = 0;
    for (; bits != 0; bits &= bits - 1)
      moved |= PointBits{1} << planes[std::countr_zero(bits)];
    bits = moved;
  }
}

void Symmetry::MoveGlobals(std::span<const float> from,
                           std::span<float> to) const {
  if (globals.empty()) {
    std::ranges::copy(from, to.begin());
    return;
  }
  for (size_t global = 0; global < from.size(); ++global)
    to[globals[global]] = from[global];
}

int Symmetry::MovePolicyIndex(const Encoding& encoding, int index) const {
  const int each = encoding.policy_planes;
  const int on_points = encoding.points() * each;
  if (index >= on_points)
    return on_points + Permuted(policy_extras, index - on_points);
  return (points[index / each] * each) + Permuted(policy_planes, index % each);
}

}  // namespace spar
