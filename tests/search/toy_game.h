#ifndef SPAR_TESTS_SEARCH_TOY_GAME_H_
#define SPAR_TESTS_SEARCH_TOY_GAME_H_

#include <algorithm>
#include <memory>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "games/game.h"

namespace spar::search {

// One position of a game that is written out in full. Move i leads to next[i].
struct ToyPosition {
  Turn turn = Turn::kOver;
  std::vector<int> next =
      {};  // NOLINT(readability-redundant-member-init): may be left out.
  std::vector<float> chances = {};  // NOLINT(readability-redundant-member-init)
  float first_wins = 0;
};

// Starts at position 0. The network sees the position's number as its one
// input.
class ToyGame : public Game {
 public:
  static constexpr int kMaxMoves = 4;

  explicit ToyGame(std::vector<ToyPosition> positions,
                   int policy_size = kMaxMoves)
      : positions_(
            std::make_shared<std::vector<ToyPosition>>(std::move(positions))),
        encoding_{.globals = 1, .policy_extras = policy_size, .outcomes = 2} {}

  std::string name() const override { return "toy"; }
  std::string_view family() const override { return "toy"; }
  const Encoding& encoding() const override { return encoding_; }
  std::span<const Symmetry> symmetries() const override {
    return {&identity_, 1};
  }
  int max_legal_moves() const override { return kMaxMoves; }
  int max_length() const override {
    return static_cast<int>(positions_->size());
  }
  std::unique_ptr<State> Start() const override {
    return std::make_unique<Cursor>(positions_);
  }
  absl::StatusOr<std::unique_ptr<State>> ParsePosition(
      std::string_view /*text*/) const override {
    return Start();
  }
  std::vector<Move> RandomOpening(Random& /*random*/) const override {
    return {};
  }
  float Value(const Outcome& outcome) const override {
    return outcome.chances[0] - outcome.chances[1];
  }
  std::string FormatRecord(const Transcript& /*transcript*/) const override {
    return "";
  }

 private:
  using Positions = std::shared_ptr<const std::vector<ToyPosition>>;

  class Cursor : public State {
   public:
    explicit Cursor(Positions positions) : positions_(std::move(positions)) {}

    std::unique_ptr<State> Clone() const override {
      return std::make_unique<Cursor>(*this);
    }
    void CopyFrom(const State& other) override {
      *this = static_cast<const Cursor&>(other);
    }
    Turn turn() const override { return here().turn; }
    std::span<Move> LegalMoves(std::span<Move> moves) const override {
      std::iota(moves.begin(), moves.end(), 0);
      return moves.first(here().next.size());
    }
    bool IsLegal(Move move) const override { return move < here().next.size(); }
    float Chance(Move move) const override {
      return turn() == Turn::kChance ? here().chances[move] : 1;
    }
    void Play(Move move) override { at_ = here().next[move]; }
    Outcome Result() const override {
      return {.chances = {here().first_wins, 1 - here().first_wins}};
    }
    void Encode(std::span<PointBits> /*points*/,
                std::span<float> globals) const override {
      globals[0] = static_cast<float>(at_);
    }
    int PolicyIndex(Move move) const override { return static_cast<int>(move); }
    std::string FormatMove(Move move) const override {
      return std::to_string(move);
    }
    absl::StatusOr<Move> ParseMove(std::string_view text) const override {
      return text.front() - '0';
    }
    std::string Diagram() const override { return std::to_string(at_); }

   private:
    const ToyPosition& here() const { return (*positions_)[at_]; }

    Positions positions_;
    int at_ = 0;
  };

  Positions positions_;
  Encoding encoding_;
  Symmetry identity_;
};

// The players take one to three stones in turn, and whoever takes the last
// wins. Move i takes i + 1, and the winning move leaves a multiple of four.
inline std::shared_ptr<const Game> TakeAway(
    int stones, int policy_size = ToyGame::kMaxMoves) {
  std::vector<ToyPosition> positions;
  for (int taken = 0; taken <= stones; ++taken) {
    for (const int side : {0, 1}) {
      ToyPosition& position = positions.emplace_back(
          ToyPosition{.first_wins = static_cast<float>(side)});
      for (int after = taken + 1; after <= std::min(taken + 3, stones);
           ++after) {
        position.turn = side == 0 ? Turn::kFirst : Turn::kSecond;
        position.next.push_back((2 * after) + 1 - side);
      }
    }
  }
  return std::make_shared<ToyGame>(std::move(positions), policy_size);
}

// The first player takes a draw (move 0) or a throw that wins with `chance`.
inline std::shared_ptr<const Game> Gamble(float chance) {
  return std::make_shared<ToyGame>(std::vector<ToyPosition>{
      {.turn = Turn::kFirst, .next = {1, 2}},
      {.first_wins = 0.5F},
      {.turn = Turn::kChance, .next = {3, 4}, .chances = {chance, 1 - chance}},
      {.first_wins = 1},
      {.first_wins = 0}});
}

}  // namespace spar::search

#endif  // SPAR_TESTS_SEARCH_TOY_GAME_H_
