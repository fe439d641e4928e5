#include "games/plugin/plugin_state.h"

#include <algorithm>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "games/check/promises.h"
#include "games/excerpt.h"
#include "games/plugin/grid_view.h"

namespace spar::plugin {
namespace {

static_assert(static_cast<int>(game::Turn::kDice) ==
                  static_cast<int>(Turn::kChance) &&
              static_cast<int>(game::Turn::kOver) ==
                  static_cast<int>(Turn::kOver));

[[noreturn]] void Break(const auto&... promise) {
  throw BrokenPromise(absl::StrCat(promise...));
}

int PolicySizeOf(const spar_game& rules) {
  return (rules.rows * rules.columns * rules.point_moves) + rules.other_moves;
}

Outcome OutcomeOf(int result) {
  if (result < -1 || result > 1)
    Break("the result is ", result, ", and not 1, 0 or -1");
  Outcome outcome;
  outcome.chances[1 - result] = 1;
  return outcome;
}

}  // namespace

Encoding EncodingOf(const spar_game& rules) {
  return {.version = rules.version,
          .height = std::max(rules.rows, 1),
          .width = std::max(rules.columns, 1),
          .planes = rules.planes + 1,
          .globals = std::max(rules.globals, 1),
          .policy_planes = std::max(rules.point_moves, 1),
          .policy_extras = rules.other_moves,
          .outcomes = 3};
}

int MaxMovesOf(const spar_game& rules) {
  constexpr int kMostRolls = 1024;
  return std::max(PolicySizeOf(rules), kMostRolls);
}

PluginState::PluginState(const spar_game& rules)
    : rules_(rules), position_(rules.start()) {
  AskTurn();
}

PluginState::PluginState(const PluginState& other) : PluginState(other.rules_) {
  CopyFrom(other);
}

std::unique_ptr<State> PluginState::Clone() const {
  return std::make_unique<PluginState>(*this);
}

void PluginState::CopyFrom(const State& other) {
  const auto& from = static_cast<const PluginState&>(other);
  rules_.copy(from.position_, position_);
  turn_ = from.turn_;
  last_mover_ = from.last_mover_;
  length_ = from.length_;
  rolls_ = from.rolls_;
  roll_ = from.roll_;
}

void PluginState::AskTurn() {
  const int turn = rules_.to_move(position_);
  if (turn < 0 || turn > static_cast<int>(Turn::kOver))
    Break("the turn is number ", turn);
  turn_ = static_cast<Turn>(turn);
  if (turn_ == Turn::kChance && rules_.chance == nullptr)
    rolls_ = rules_.list_moves(position_, nullptr, /*room=*/0);
}

// A roll belongs to the player who would move after the last one listed, which
// in most games is the best.
Turn PluginState::viewer() const {
  if (turn() == Turn::kFirst || turn() == Turn::kSecond) return turn();
  PluginState ahead = *this;
  while (ahead.turn() == Turn::kChance) ahead.Play(ahead.Listed().back());
  if (ahead.turn() != Turn::kOver) return ahead.turn();
  return last_mover_ == Turn::kFirst ? Turn::kSecond : Turn::kFirst;
}

std::span<Move> PluginState::LegalMoves(std::span<Move> moves) const {
  if (turn() == Turn::kOver) return {};
  const auto room = static_cast<int>(moves.size());
  const int count = rules_.list_moves(position_, moves.data(), room);
  if (count <= 0) Break("the game goes on, but has no move; list a pass");
  if (count > room) Break(count, " moves are listed, but the limit is ", room);
  return moves.first(count);
}

std::span<const Move> PluginState::Listed() const {
  thread_local std::vector<Move> room;
  room.resize(MaxMovesOf(rules_));
  return LegalMoves(room);
}

bool PluginState::IsLegal(Move move) const {
  return std::ranges::count(Listed(), move) > 0;
}

float PluginState::Chance(Move move) const {
  if (turn_ != Turn::kChance) return 1;
  return static_cast<float>(
      rules_.chance != nullptr ? rules_.chance(position_, move) : 1.0 / rolls_);
}

std::optional<Outcome> PluginState::ExactResult() const {
  int result = 0;
  if (rules_.solve == nullptr || turn() == Turn::kChance ||
      turn() == Turn::kOver || rules_.solve(position_, &result) == 0)
    return std::nullopt;
  return OutcomeOf(result);
}

// A plug-in gives no distances, but a win at once comes before any other.
std::span<Move> PluginState::PerfectMoves(std::span<Move> moves) const {
  const std::optional<Outcome> exact = ExactResult();
  if (!exact) return {};
  const bool won = exact->chances[turn_ == Turn::kFirst ? 0 : 2] == 1;
  PluginState after = *this;
  size_t count = 0;
  for (const Move move : LegalMoves(moves)) {
    after.CopyFrom(*this);
    after.Play(move);
    if (KnownResult(after).value_or(Outcome()).chances != exact->chances)
      continue;
    if (won && after.turn() == Turn::kOver) {
      moves[0] = move;
      return moves.first(1);
    }
    moves[count++] = move;
  }
  return moves.first(count);
}

void PluginState::Play(Move move) {
  roll_.clear();
  if (turn_ == Turn::kChance) {
    rules_.move_name(position_, move, Into(roll_));
  } else {
    last_mover_ = turn_;
  }
  rules_.play(position_, move);
  ++length_;
  AskTurn();
}

Outcome PluginState::Result() const {
  return OutcomeOf(cut_short() ? 0 : rules_.result(position_));
}

void PluginState::Encode(std::span<PointBits> points,
                         std::span<float> globals) const {
  std::ranges::fill(points, 0);
  std::ranges::fill(globals, 0);
  rules_.encode(position_, points.data(), globals.data());
  for (PointBits& bits : points) bits |= PointBits{1} << rules_.planes;
}

int PluginState::OwnPolicyIndex(Move move) const {
  const int size = PolicySizeOf(rules_);
  const int64_t index = rules_.policy_index != nullptr
                            ? rules_.policy_index(position_, move)
                            : static_cast<int64_t>(move);
  if (index >= 0 && index < size) return static_cast<int>(index);
  Break("the move ", Excerpt(FormatMove(move)), " has the policy index ", index,
        ", but the Spec's policy has 0 to ", size - 1);
}

int PluginState::PolicyIndex(Move move) const {
  const int unused = rules_.point_moves == 0 ? EncodingOf(rules_).points() : 0;
  return unused + OwnPolicyIndex(move);
}

std::string PluginState::FormatMove(Move move) const {
  std::string name;
  rules_.move_name(position_, move, Into(name));
  return name;
}

absl::StatusOr<Move> PluginState::ParseMove(std::string_view text) const {
  if (turn() == Turn::kOver)
    return BadInput(Excerpt(text), " comes after the end of the game");
  constexpr size_t kMostShown = 12;
  std::vector<std::string> names;
  for (const Move move : Listed()) {
    std::string name = FormatMove(move);
    if (absl::EqualsIgnoreCase(name, text)) return move;
    if (names.size() <= kMostShown)
      names.push_back(names.size() < kMostShown ? std::move(name) : "...");
  }
  return BadInput("'", Excerpt(text), "' is not legal here; the ",
                  turn() == Turn::kChance ? "rolls" : "moves", " are ",
                  absl::StrJoin(names, " "));
}

absl::StatusOr<std::vector<Move>> PluginState::PlayNamed(
    std::string_view names) {
  std::vector<Move> moves;
  for (const std::string_view name :
       absl::StrSplit(names, absl::ByAsciiWhitespace(), absl::SkipEmpty())) {
    const absl::StatusOr<Move> move = ParseMove(name);
    if (!move.ok())
      return BadInput("move ", moves.size() + 1, ": ", move.status().message());
    Play(moves.emplace_back(*move));
  }
  return moves;
}

std::optional<std::string> PluginState::Answer(
    const std::string& command) const {
  std::string reply;
  if (rules_.answer == nullptr ||
      rules_.answer(position_, command.c_str(), Into(reply)) == 0)
    return std::nullopt;
  return reply;
}

std::string PluginState::Diagram() const { return DiagramOf(*this); }

const BoardView& PluginState::view() const { return GridView(); }

}  // namespace spar::plugin
