#ifndef SPAR_NET_TRAINING_BACKPROP_TOOM_COOK_H_
#define SPAR_NET_TRAINING_BACKPROP_TOOM_COOK_H_

#include <array>

// Winograd's convolution is Toom and Cook's multiplication of polynomials, read
// backwards. Take n distinct nodes p, with their Lagrange polynomials L_p. For
// any i + k < n, and any n values d,
//
//   d[i + k] = sum over p of  p^i * p^k * dot(L_p, d).
//
// So a 3-tap filter g gives n - 2 outputs from n products:
//
//   sum over k of g[k] * d[i + k] = sum over p of  p^i * g(p) * dot(L_p, d).
//
// On a 9x9 tile that is 121 products in place of 729.
namespace spar::net::backprop {

// The nodes are 0 and these with both signs, found by a search for the least
// rounding error. In float32 it is about 3e-5 of the result for a 9x9 tile.
template <int Tile>
constexpr auto PositiveNodes() {
  static_assert(Tile == 5 || Tile == 9);
  if constexpr (Tile == 5) {
    return std::array{0.5625, 1.1875, 3.5};
  } else {
    return std::array{0.390625, 0.75, 1.09375, 1.75, 5.25};
  }
}

// A row for the node 0, and one for each positive node. The row for -p is that
// of p with the odd columns negated.
template <int Tile>
using NodeTable = std::array<std::array<float, Tile + 2>, (Tile + 3) / 2>;

template <int Tile>
constexpr double Node(int row) {
  return row == 0 ? 0 : PositiveNodes<Tile>()[row - 1];
}

template <int Tile>
constexpr NodeTable<Tile> Powers() {
  NodeTable<Tile> table{};
  for (int row = 0; row < std::ssize(table); ++row) {
    double power = 1;
    for (float& entry : table[row]) {
      entry = static_cast<float>(power);
      power *= Node<Tile>(row);
    }
  }
  return table;
}

// The coefficients of each node's Lagrange polynomial, from the constant up.
template <int Tile>
constexpr NodeTable<Tile> Lagrange() {
  NodeTable<Tile> table{};
  for (int row = 0; row < std::ssize(table); ++row) {
    const double node = Node<Tile>(row);
    std::array<double, Tile + 2> polynomial{1};
    const auto add_root = [&](double root) {
      if (root == node) return;
      for (int i = Tile + 1; i >= 0; --i) {
        const double shifted = i > 0 ? polynomial[i - 1] : 0;
        polynomial[i] = (shifted - (root * polynomial[i])) / (node - root);
      }
    };
    add_root(0);
    for (const double root : PositiveNodes<Tile>()) {
      add_root(root);
      add_root(-root);
    }
    for (int i = 0; i < Tile + 2; ++i) {
      const bool vanishes = row == 0 && i % 2 == 1;  // But for rounding.
      table[row][i] = vanishes ? 0 : static_cast<float>(polynomial[i]);
    }
  }
  return table;
}

}  // namespace spar::net::backprop

#endif  // SPAR_NET_TRAINING_BACKPROP_TOOM_COOK_H_
