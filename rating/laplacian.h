#ifndef SPAR_RATING_LAPLACIAN_H_
#define SPAR_RATING_LAPLACIAN_H_

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace spar::rating {

// The equations of a network of conductors: at each node i, the sum over its
// links of weight * (x[i] - x[j]) is load[i]. One node of each connected group
// is held at 0. They are solved by sparse elimination, which takes linear time
// on a graph that is nearly a chain.
class Laplacian {
 public:
  using Link = std::pair<int, int>;  // Two different nodes.

  Laplacian(int nodes, std::span<const Link> links);

  // The same number for all nodes that a path joins.
  int GroupOf(int node) const { return columns_[place_[node]].group; }

  // Takes a positive weight for each link. The functions below need it.
  void Factor(std::span<const double> weights);

  std::vector<double> Solve(std::span<const double> load) const;

  struct Inverse {
    std::vector<double> diagonal;     // For each node.
    std::vector<double> resistances;  // Between the ends of each link.
  };
  Inverse Invert() const;

 private:
  // A node's equation once those before it have been eliminated:
  // x = resistance * load + the sum of shares * x[later].
  struct Column {
    std::vector<int> later;  // Places, in rising order.
    std::vector<double> shares;
    double resistance = 0;
    int group = 0;
  };

  // The column that holds a link, and its index there.
  std::pair<int, size_t> Find(Link link) const;

  std::vector<Link> links_;
  std::vector<int> place_;       // Of each node in the order of elimination.
  std::vector<Column> columns_;  // By place.
};

}  // namespace spar::rating

#endif  // SPAR_RATING_LAPLACIAN_H_
