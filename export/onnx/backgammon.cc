#include "export/onnx/backgammon.h"

#include <array>
#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

#include "export/values.h"
#include "games/backgammon/features.h"
#include "games/backgammon/ruled_out.h"

// A runtime pays for each node, so all is done in three small layers:
//   counts = ceil(linear(globals))  whole numbers, of turns above all
//   proofs = relu(linear(counts))   above 0 where an inequality holds
//   linear(proofs)                  above 0 where an outcome is ruled out

namespace spar::exports {
namespace {

using backgammon::kBar;
using backgammon::TurnCount;

// More than any count of turns.
constexpr float kVeto = 1000;

// A bias, and some of a layer's inputs with their weights.
struct Sum {
  std::vector<std::pair<int, float>> terms;
  float bias = 0;
};

std::string LinearLayer(const std::string& name, const std::string& x,
                        int inputs, const std::vector<Sum>& sums,
                        OnnxGraph& graph) {
  const int64_t outputs = std::ssize(sums);
  net::Tensor weights = {{inputs, outputs},
                         std::vector<float>(inputs * outputs)};
  net::Tensor biases = {{outputs}, {}};
  for (int output = 0; output < outputs; ++output) {
    for (const auto& [input, weight] : sums[output].terms)
      weights.values[(input * outputs) + output] += weight;
    biases.values.push_back(sums[output].bias);
  }
  return graph.Node("Gemm", {x, graph.Constant(name, weights),
                             graph.Constant(name + "_bias", biases)});
}

class Proofs {
 public:
  explicit Proofs(const backgammon::Rules& rules)
      : rules_(rules), contact_(Flag(backgammon::kContact)) {
    const SideCounts own = CountSide(0);
    const SideCounts enemy = CountSide(backgammon::kInputsPerSide);
    RuleOutWins(own, enemy, 1);
    RuleOutWins(enemy, own, -1);
  }

  // For each outcome, how strongly it is ruled out.
  std::string Write(const std::string& globals, OnnxGraph& graph) const {
    std::string x = LinearLayer("ruled_out.counts", globals,
                                backgammon::kInputCount, counts_, graph);
    x = LinearLayer("ruled_out.proofs", graph.Node("Ceil", {x}),
                    static_cast<int>(counts_.size()), proofs_, graph);
    return LinearLayer("ruled_out.outcomes", graph.Node("Relu", {x}),
                       static_cast<int>(proofs_.size()), outcomes_, graph);
  }

 private:
  // These two hold indexes of counts.
  struct Range {
    int fewest;
    int most;
  };
  struct SideCounts {
    int saved;
    Range escape;
    Range save;
    Range finish;
  };

  // Each count is half a step short, so that no error can round it further up.
  int Flag(int input) {
    counts_.push_back({{{input, 1}}, -0.5F});
    return static_cast<int>(counts_.size()) - 1;
  }

  int Turns(const TurnCount& count, int side) {
    // The checkers that each of a place's inputs stands for.
    constexpr std::array<float, backgammon::kInputsPerPoint> kAtPoint = {1, 1,
                                                                         1, 2};
    const auto per_turn = static_cast<float>(count.per_turn);
    Sum sum = {{}, (static_cast<float>(count.extra) - 0.5F) / per_turn};
    const auto add = [&](int input, float checkers, int place) {
      sum.terms.emplace_back(
          side + input,
          checkers * static_cast<float>(count.per_checker[place]) / per_turn);
    };
    int input = 0;
    for (int point = 1; point < kBar; ++point) {
      for (const float checkers : kAtPoint) add(input++, checkers, point);
    }
    add(backgammon::kOnBar, 1, kBar);
    add(backgammon::kMoreOnBar, 2, kBar);
    counts_.push_back(std::move(sum));
    return static_cast<int>(counts_.size()) - 1;
  }

  // `side` is where its inputs begin.
  SideCounts CountSide(int side) {
    const auto range = [&](const backgammon::Journey& journey) {
      return Range{Turns(journey.fewest, side), Turns(journey.most, side)};
    };
    const backgammon::Journeys& journeys = JourneysUnder(rules_);
    return {Flag(side + backgammon::kGammonSaved), range(journeys.escape),
            range(journeys.save), range(journeys.finish)};
  }

  // `sign` is 1 if the winner is on roll, and the loser so has a turn less.
  void RuleOutWins(const SideCounts& winner, const SideCounts& loser,
                   int sign) {
    const float head_start = sign > 0 ? 1 : 0;
    const auto prove = [&](Sum margin, std::initializer_list<int> points) {
      for (const int won : points) {
        outcomes_[backgammon::OutcomeOf(sign * won)].terms.emplace_back(
            static_cast<int>(proofs_.size()), 1);
      }
      proofs_.push_back(std::move(margin));
    };
    const auto in_race = [&](Sum margin) {
      margin.terms.emplace_back(contact_, -kVeto);
      return margin;
    };
    const auto always_in_time = [&](const Range& journey) {
      return in_race(
          {{{winner.finish.fewest, 1}, {journey.most, -1}}, 1 - head_start});
    };
    const auto never_in_time = [&](const Range& journey) {
      return in_race({{{journey.fewest, 1},
                       {winner.finish.most, -1},
                       {loser.saved, -kVeto}},
                      head_start});
    };
    const Sum saved = {{{loser.saved, 1}}};
    prove(rules_.book ? in_race(saved) : saved, {2, 3});
    prove(in_race({{{loser.escape.fewest, -1}}, 1}), {3});
    prove(always_in_time(loser.escape), {3});
    prove(always_in_time(loser.save), {2, 3});
    prove(always_in_time(loser.finish), {1, 2, 3});
    prove(never_in_time(loser.escape), {1, 2});
    prove(never_in_time(loser.save), {1});
  }

  backgammon::Rules rules_;
  std::vector<Sum> counts_;
  std::vector<Sum> proofs_;
  std::vector<Sum> outcomes_ = std::vector<Sum>(kMaxOutcomes);
  int contact_;
};

}  // namespace

std::string RuleOutInGraph(std::string_view game, const std::string& globals,
                           const std::string& logits, OnnxGraph& graph) {
  const absl::StatusOr<backgammon::Rules> rules = backgammon::ParseRules(game);
  if (!rules.ok()) return logits;
  const std::string proven = Proofs(*rules).Write(globals, graph);
  const std::string ruled_out = graph.Node(
      "Greater", {proven, graph.Constant("ruled_out.least", {{1}, {0.5F}})});
  return graph.Node(
      "Where",
      {ruled_out, graph.Constant("ruled_out.logit", {{1}, {kRuledOutLogit}}),
       logits});
}

}  // namespace spar::exports
