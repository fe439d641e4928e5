#include "rating/laplacian.h"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <set>

namespace spar::rating {

// Eliminates the node with the fewest links first, to keep the rest sparse.
Laplacian::Laplacian(int nodes, std::span<const Link> links)
    : links_(links.begin(), links.end()), place_(nodes), columns_(nodes) {
  std::vector<std::vector<int>> neighbours(nodes);
  for (const auto& [i, j] : links) {
    neighbours[i].push_back(j);
    neighbours[j].push_back(i);
  }
  std::set<std::pair<size_t, int>> waiting;
  for (int i = 0; i < nodes; ++i) {
    std::vector<int>& list = neighbours[i];
    std::ranges::sort(list);
    list.erase(std::unique(list.begin(), list.end()), list.end());
    waiting.emplace(list.size(), i);
  }
  std::vector<int> joined;
  for (int place = 0; place < nodes; ++place) {
    const int i = waiting.extract(waiting.begin()).value().second;
    for (const int j : neighbours[i]) {
      waiting.erase({neighbours[j].size(), j});
      joined.clear();
      std::ranges::set_union(neighbours[i], neighbours[j],
                             std::back_inserter(joined));
      std::erase_if(joined, [&](int k) { return k == i || k == j; });
      neighbours[j].swap(joined);
      waiting.emplace(neighbours[j].size(), j);
    }
    place_[i] = place;
    columns_[place].later = std::move(neighbours[i]);
  }
  for (int place = nodes - 1; place >= 0; --place) {
    Column& column = columns_[place];
    for (int& node : column.later) node = place_[node];
    std::ranges::sort(column.later);
    column.group =
        column.later.empty() ? place : columns_[column.later.front()].group;
  }
}

std::pair<int, size_t> Laplacian::Find(Link link) const {
  const auto [first, second] =
      std::minmax(place_[link.first], place_[link.second]);
  const std::vector<int>& later = columns_[first].later;
  return {first, std::ranges::lower_bound(later, second) - later.begin()};
}

void Laplacian::Factor(std::span<const double> weights) {
  // Until its turn comes, a column's shares are the weights of its links.
  for (Column& column : columns_) column.shares.assign(column.later.size(), 0);
  for (size_t i = 0; i < links_.size(); ++i) {
    const auto [place, index] = Find(links_[i]);
    columns_[place].shares[index] += weights[i];
  }
  for (Column& column : columns_) {
    std::vector<double>& shares = column.shares;
    if (shares.empty()) continue;
    column.resistance = 1 / std::accumulate(shares.begin(), shares.end(), 0.0);
    for (size_t a = 0; a < shares.size(); ++a) {
      shares[a] *= column.resistance;
      Column& next = columns_[column.later[a]];
      for (size_t b = a + 1, at = 0; b < shares.size(); ++b, ++at) {
        while (next.later[at] != column.later[b]) ++at;
        next.shares[at] += shares[a] * shares[b];
      }
    }
  }
}

std::vector<double> Laplacian::Solve(std::span<const double> load) const {
  std::vector<double> x(load.size());
  for (size_t node = 0; node < x.size(); ++node) x[place_[node]] = load[node];
  for (size_t place = 0; place < x.size(); ++place) {
    const Column& column = columns_[place];
    for (size_t a = 0; a < column.later.size(); ++a) {
      x[column.later[a]] += column.shares[a] * x[place];
    }
  }
  for (size_t place = x.size(); place-- > 0;) {
    const Column& column = columns_[place];
    x[place] *= column.resistance;
    for (size_t a = 0; a < column.later.size(); ++a) {
      x[place] += column.shares[a] * x[column.later[a]];
    }
  }
  std::vector<double> by_node(x.size());
  for (size_t node = 0; node < x.size(); ++node)
    by_node[node] = x[place_[node]];
  return by_node;
}

// Takahashi's recurrence, which needs only the entries that the columns have.
Laplacian::Inverse Laplacian::Invert() const {
  std::vector<double> diagonal(columns_.size());
  std::vector<std::vector<double>> entries(columns_.size());
  for (size_t place = columns_.size(); place-- > 0;) {
    const Column& column = columns_[place];
    std::vector<double>& ours = entries[place];
    ours.resize(column.later.size());
    diagonal[place] = column.resistance;
    for (size_t a = 0; a < ours.size(); ++a) {
      const int next = column.later[a];
      double sum = column.shares[a] * diagonal[next];
      for (size_t b = a + 1, at = 0; b < ours.size(); ++b, ++at) {
        while (columns_[next].later[at] != column.later[b]) ++at;
        sum += column.shares[b] * entries[next][at];
        ours[b] += column.shares[a] * entries[next][at];
      }
      ours[a] += sum;
      diagonal[place] += column.shares[a] * ours[a];
    }
  }
  Inverse inverse;
  for (const int place : place_) inverse.diagonal.push_back(diagonal[place]);
  for (const Link& link : links_) {
    const auto [place, index] = Find(link);
    inverse.resistances.push_back(inverse.diagonal[link.first] +
                                  inverse.diagonal[link.second] -
                                  (2 * entries[place][index]));
  }
  return inverse;
}

}  // namespace spar::rating
