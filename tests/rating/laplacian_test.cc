#include "rating/laplacian.h"

#include <cmath>
#include <vector>

#include "gtest/gtest.h"
#include "rapidcheck/gtest.h"

namespace spar::rating {
namespace {

TEST(Laplacian, ACubeOfOneOhmResistorsHasItsKnownResistances) {
  std::vector<Laplacian::Link> edges;
  for (int corner = 0; corner < 8; ++corner) {
    for (const int axis : {1, 2, 4}) {
      if ((corner & axis) == 0) edges.push_back({corner, corner | axis});
    }
  }
  const Laplacian cube(8, edges);
  for (const double resistance : cube.Invert().resistances) {
    EXPECT_NEAR(resistance, 7.0 / 12, 1e-12);
  }
  const auto x = cube.Solve(std::vector<double>{1, 0, 0, 0, 0, 0, 0, -1});
  EXPECT_NEAR(x[0] - x[7], 5.0 / 6, 1e-12);
}

RC_GTEST_PROP(Laplacian, CurrentsBalanceAndTheInverseAgrees, ()) {
  constexpr int kNodes = 12;
  std::vector<Laplacian::Link> links;

  for (int i = *rc::gen::inRange(1, 40); i > 0; --i) {
    const int node = *rc::gen::inRange(0, kNodes);
    links.push_back({node, (node + *rc::gen::inRange(1, kNodes)) % kNodes,
                     *rc::gen::element(0.01, 1.0, 300.0)});
  }
  const Laplacian network(kNodes, links);

  const int from = links.front().from;
  const int to = links.front().to;
  std::vector<double> load(kNodes);
  load[from] = 1;
  load[to] = -1;
  const std::vector<double> x = network.Solve(load);
  RC_ASSERT(std::abs(network.Invert().resistances[0] - (x[from] - x[to])) <
            1e-8);
  for (const auto& [a, b, weight] : links) {
    load[a] -= weight * (x[a] - x[b]);
    load[b] += weight * (x[a] - x[b]);
  }
  for (const double left : load) RC_ASSERT(std::abs(left) < 1e-8);
}

}  // namespace
}  // namespace spar::rating
