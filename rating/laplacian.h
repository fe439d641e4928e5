#ifndef SPAR_RATING_LAPLACIAN_H_
#define SPAR_RATING_LAPLACIAN_H_

#include <memory>
#include <span>
#include <vector>

namespace spar::rating {

// The equations of a network of conductors: at each node i, the sum over its
// links of weight * (x[i] - x[j]) is load[i]. One node of each connected group
// is tied to ground. The matrix is sparse, so a graph that is nearly a chain
// takes linear time.
class Laplacian {
 public:
  struct Link {
    int from = 0;
    int to = 0;         // Another node.
    double weight = 1;  // Positive.
  };

  Laplacian(int nodes, std::vector<Link> links);

  // The same node for all that a path joins.
  int GroupOf(int node) const { return groups_[node]; }

  std::vector<double> Solve(std::span<const double> load) const;

  struct Inverse {
    std::vector<double> diagonal;     // For each node.
    std::vector<double> resistances;  // Between the ends of each link.
  };
  Inverse Invert() const;

 private:
  struct Factors;

  std::vector<Link> links_;
  std::vector<int> groups_;
  std::shared_ptr<const Factors> factors_;
};

}  // namespace spar::rating

#endif  // SPAR_RATING_LAPLACIAN_H_
