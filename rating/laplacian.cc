#include "rating/laplacian.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "Eigen/SparseCholesky"

namespace spar::rating {

using Matrix = Eigen::SparseMatrix<double>;

struct Laplacian::Factors : Eigen::SimplicialLDLT<Matrix> {
  using SimplicialLDLT::SimplicialLDLT;
};

Laplacian::Laplacian(int nodes, std::vector<Link> links)
    : links_(std::move(links)), groups_(nodes) {
  std::iota(groups_.begin(), groups_.end(), 0);
  const auto root_of = [this](int node) {
    while (groups_[node] != node) node = groups_[node] = groups_[groups_[node]];
    return node;
  };
  std::vector<Eigen::Triplet<double>> lower_triangle;
  for (const auto& [from, to, weight] : links_) {
    const int root = root_of(from);
    groups_[root] = root_of(to);
    lower_triangle.emplace_back(from, from, weight);
    lower_triangle.emplace_back(to, to, weight);
    lower_triangle.emplace_back(std::max(from, to), std::min(from, to),
                                -weight);
  }
  for (int node = 0; node < nodes; ++node) {
    groups_[node] = root_of(node);
    if (groups_[node] == node) lower_triangle.emplace_back(node, node, 1);
  }
  Matrix matrix(nodes, nodes);
  matrix.setFromTriplets(lower_triangle.begin(), lower_triangle.end());
  factors_ = std::make_shared<Factors>(matrix);
}

std::vector<double> Laplacian::Solve(std::span<const double> load) const {
  const Eigen::VectorXd x =
      factors_->solve(Eigen::VectorXd::Map(load.data(), std::ssize(load)));
  return {x.begin(), x.end()};
}

// The whole inverse is dense. Takahashi's recurrence finds just the entries
// that the factor has, which include those of the links.
Laplacian::Inverse Laplacian::Invert() const {
  const Matrix& factor = factors_->matrixL().nestedExpression();
  Eigen::VectorXd diagonal = factors_->vectorD().cwiseInverse();
  Matrix below = factor;
  const auto entry = [&](Eigen::Index i, Eigen::Index j) {
    return i == j ? diagonal[i] : below.coeff(std::max(i, j), std::min(i, j));
  };
  for (Eigen::Index column = factor.cols() - 1; column >= 0; --column) {
    for (Matrix::InnerIterator i(factor, column); i; ++i) {
      double sum = 0;
      for (Matrix::InnerIterator k(factor, column); k; ++k)
        sum -= k.value() * entry(i.row(), k.row());
      below.coeffRef(i.row(), column) = sum;
      diagonal[column] -= i.value() * sum;
    }
  }

  const auto& places = factors_->permutationP().indices();
  Inverse inverse;
  for (const int place : places) inverse.diagonal.push_back(diagonal[place]);
  for (const auto& [from, to, weight] : links_) {
    inverse.resistances.push_back(inverse.diagonal[from] +
                                  inverse.diagonal[to] -
                                  (2 * entry(places[from], places[to])));
  }
  return inverse;
}

}  // namespace spar::rating
