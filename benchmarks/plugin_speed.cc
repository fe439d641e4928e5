// plugin_speed LIBRARY
//
// Self-play of Connect Four through its plug-in, against the same class
// compiled into this program as a State. They take turns, with one untrained
// network.

#include <algorithm>
#include <iostream>
#include <memory>
#include <vector>

#include "absl/strings/str_format.h"
#include "base/clock.h"
#include "examples/connect4/connect4.cc"  // NOLINT(bugprone-suspicious-include)
#include "games/plugin/loader.h"
#include "games/registry.h"
#include "net/backends/select/load_network.h"
#include "search/self_play.h"

namespace spar {
namespace {

class BuiltInState final : public State {
 public:
  std::unique_ptr<State> Clone() const override {
    return std::make_unique<BuiltInState>(*this);
  }
  void CopyFrom(const State& other) override {
    *this = static_cast<const BuiltInState&>(other);
  }
  Turn turn() const override { return static_cast<Turn>(position_.ToMove()); }
  std::span<Move> LegalMoves(std::span<Move> moves) const override {
    game::MoveList list(moves.data(), static_cast<int>(moves.size()));
    position_.ListMoves(list);
    return moves.first(list.size());
  }
  bool IsLegal(Move move) const override {
    std::array<Move, 7> room = {};
    return std::ranges::count(LegalMoves(room), move) > 0;
  }
  std::optional<Outcome> ExactResult() const override {
    const std::optional<int> result = position_.Solve();
    return result ? std::optional(OutcomeOf(*result)) : std::nullopt;
  }
  std::span<Move> PerfectMoves(std::span<Move> moves) const override {
    const std::optional<Outcome> exact = ExactResult();
    if (!exact) return {};
    moves = LegalMoves(moves);
    const auto worse = std::ranges::partition(moves, [&](Move move) {
      BuiltInState after = *this;
      after.Play(move);
      return KnownResult(after).value_or(Outcome()).chances == exact->chances;
    });
    return {moves.begin(), worse.begin()};
  }
  void Play(Move move) override { position_.Play(move); }
  Outcome Result() const override { return OutcomeOf(position_.Result()); }
  void Encode(std::span<PointBits> points,
              std::span<float> globals) const override {
    static const spar_game& rules = *spar_game_1();
    std::ranges::fill(points, PointBits{1} << rules.planes);
    game::Inputs inputs(rules, points.data(), globals.data());
    position_.Encode(inputs);
  }
  int PolicyIndex(Move move) const override { return static_cast<int>(move); }
  std::string FormatMove(Move move) const override {
    return position_.MoveName(move);
  }
  absl::StatusOr<Move> ParseMove(std::string_view /*text*/) const override {
    return absl::UnimplementedError("self-play reads no text");
  }
  std::string Diagram() const override { return ""; }

 private:
  static Outcome OutcomeOf(int result) {
    Outcome outcome;
    outcome.chances[1 - result] = 1;
    return outcome;
  }

  Connect4 position_;
};

// What is asked only once comes from the plug-in.
class BuiltInGame final : public Game {
 public:
  explicit BuiltInGame(const Game& plugin)
      : encoding_(plugin.encoding()), symmetries_(plugin.symmetries()) {}

  std::string name() const override { return "connect4"; }
  std::string_view family() const override { return "connect4"; }
  const Encoding& encoding() const override { return encoding_; }
  std::span<const Symmetry> symmetries() const override { return symmetries_; }
  int max_legal_moves() const override { return encoding_.width; }
  int max_length() const override { return encoding_.points(); }
  std::unique_ptr<State> Start() const override {
    return std::make_unique<BuiltInState>();
  }
  absl::StatusOr<std::unique_ptr<State>> ParsePosition(
      std::string_view /*text*/) const override {
    return absl::UnimplementedError("self-play reads no text");
  }
  std::vector<Move> RandomOpening(Random& /*random*/) const override {
    return {};
  }
  float Value(const Outcome& outcome) const override {
    return outcome.chances[0] - outcome.chances[2];
  }

 private:
  Encoding encoding_;
  std::span<const Symmetry> symmetries_;
};

double EvaluationsPerSecond(const std::shared_ptr<const Game>& game,
                            const net::Network& network) {
  constexpr absl::Duration kTime = absl::Milliseconds(500);
  search::SelfPlay play(game, {}, network, /*seed=*/1);
  const absl::Time start = SteadyNow();
  while (SteadyNow() - start < kTime) play.Step().value();
  return static_cast<double>(play.evaluations()) /
         absl::ToDoubleSeconds(SteadyNow() - start);
}

void Compare(const char* library) {
  constexpr int kRounds = 11;
  const auto loaded = MakeGame(plugin::LoadPlugin(library).value()).value();
  const auto built_in = std::make_shared<BuiltInGame>(*loaded);
  Random random(1);
  const net::Model model = net::NewModel(loaded->name(), loaded->encoding(),
                                         {.pool_every = 2}, random);
  const auto network = net::LoadNetwork(model, model.encoding, {}).value();
  std::vector<std::pair<double, double>> rounds;
  for (int round = 0; round < kRounds; ++round) {
    const double speed = EvaluationsPerSecond(loaded, *network);
    rounds.emplace_back(speed / EvaluationsPerSecond(built_in, *network),
                        speed);
  }
  std::ranges::sort(rounds);
  const auto [share, speed] = rounds[kRounds / 2];
  std::cout << absl::StrFormat(
      "%.0f evaluations a second: %.1f%% of the built-in game's (median of "
      "%d)\n",
      speed, 100 * share, kRounds);
}

}  // namespace
}  // namespace spar

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: plugin_speed connect4.so\n";
    return 2;
  }
  spar::Compare(argv[1]);
}
