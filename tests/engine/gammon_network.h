#ifndef SPAR_TESTS_ENGINE_GAMMON_NETWORK_H_
#define SPAR_TESTS_ENGINE_GAMMON_NETWORK_H_

#include <algorithm>
#include <cmath>
#include <memory>

#include "games/backgammon/features.h"
#include "tests/search/fake_network.h"

namespace spar::engine {

// With 31, 13/9* hits.
inline constexpr const char* kChanceToHit = "4HPwCCLgc/ARIA";

// Holds that a side on the bar wins 55% of games and is gammoned in the rest,
// and that all else is even. A hit is thus worth 0.35, but wins fewer games.
inline std::shared_ptr<const net::Network> GammonNetwork() {
  return std::make_shared<search::FakeNetwork>(
      [](const net::Inputs& inputs, const net::Outputs& outputs) {
        const bool on_bar = inputs.globals[backgammon::kOnBar] > 0;
        std::ranges::fill(outputs.outcomes, -30.0F);
        outputs.outcomes[2] = std::log(on_bar ? 0.55F : 0.5F);
        outputs.outcomes[on_bar ? 4 : 3] = std::log(on_bar ? 0.45F : 0.5F);
      });
}

}  // namespace spar::engine

#endif  // SPAR_TESTS_ENGINE_GAMMON_NETWORK_H_
