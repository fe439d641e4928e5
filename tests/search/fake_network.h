#ifndef SPAR_TESTS_SEARCH_FAKE_NETWORK_H_
#define SPAR_TESTS_SEARCH_FAKE_NETWORK_H_

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "net/backends/backend.h"

namespace spar::search {

// A network whose outputs are all zero, but for what `opinion` writes. That is
// called once for each position.
class FakeNetwork : public net::Network, public net::Backend {
 public:
  using Opinion = std::function<void(const net::Inputs&, const net::Outputs&)>;

  explicit FakeNetwork(Opinion opinion = [](const net::Inputs&,
                                            const net::Outputs&) {})
      : opinion_(std::move(opinion)) {}

  std::unique_ptr<net::Backend> NewBackend() const override {
    return std::make_unique<FakeNetwork>(opinion_);
  }
  std::string backend_name() const override { return "fake"; }
  std::string precision() const override { return "float32"; }

  absl::Status Submit(const net::Inputs& inputs,
                      const net::Outputs& outputs) override {
    for (const std::span<float> values :
         {outputs.policy, outputs.outcomes, outputs.score, outputs.ownership})
      std::ranges::fill(values, 0.0F);
    for (size_t i = 0; std::cmp_less(i, inputs.count); ++i) {
      const auto row = [&](auto all) {
        const size_t width = all.size() / inputs.count;
        return all.subspan(i * width, width);
      };
      opinion_({.count = 1,
                .points = row(inputs.points),
                .globals = row(inputs.globals)},
               {.policy = row(outputs.policy),
                .outcomes = row(outputs.outcomes),
                .score = row(outputs.score),
                .ownership = row(outputs.ownership)});
    }
    return absl::OkStatus();
  }

 private:
  Opinion opinion_;
};

}  // namespace spar::search

#endif  // SPAR_TESTS_SEARCH_FAKE_NETWORK_H_
