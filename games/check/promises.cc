#include "games/check/promises.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "games/board_view.h"
#include "games/excerpt.h"
#include "games/record.h"
#include "games/registry.h"

namespace spar {
namespace {

constexpr size_t kLongestMoveName = 100;
// Larger inputs would overflow a network in 16 bits.
constexpr float kLargestGlobal = 1000;

bool IsPlayer(Turn turn) {
  return turn == Turn::kFirst || turn == Turn::kSecond;
}

// All that can be seen of a position.
struct Appearance {
  Turn turn = Turn::kOver;
  std::vector<Move> moves = {};  // In order, as are their indexes.
  std::vector<int> policy = {};
  std::vector<PointBits> points = {};
  std::vector<float> globals = {};
  float value = 0;  // Of a finished game.

  bool operator==(const Appearance&) const = default;
};

struct Roll {
  Move move;
  float chance;
};

bool IsNear(float a, float b) { return std::abs(a - b) < 1e-4F; }

class RandomGame {
 public:
  RandomGame(const Game& game, uint64_t seed, Trail& trail)
      : game_(game),
        encoding_(game.encoding()),
        seed_(seed),
        random_(seed),
        trail_(trail),
        room_(game.max_legal_moves()) {}

  absl::Status Check() {
    trail_.moves.Clear();
    trail_.Begin("while it made the start");
    state_ = game_.Start();
    copy_ = game_.Start();
    ChooseSymmetry();
    if (state_->turn() == Turn::kOver) return BadInput("the game is over");
    while (state_->turn() != Turn::kOver) {
      SPAR_RETURN_IF_ERROR(CheckPosition());
      const std::span<const Move> moves = Listed(*state_);
      SPAR_RETURN_IF_ERROR(
          CheckPlay(moves[random_.Below(static_cast<int>(moves.size()))]));
      if (state_->cut_short() ||
          std::ssize(transcript_.moves) > game_.max_length()) {
        return BadInput("the game has not ended within its limit of ",
                        game_.max_length(), " moves");
      }
    }
    SPAR_RETURN_IF_ERROR(CheckEnd());
    return CheckOpening();
  }

 private:
  std::span<Move> Listed(const State& state) {
    const std::span<Move> moves = state.LegalMoves(room_);
    std::ranges::sort(moves);
    return moves;
  }

  std::string Name(Move move) const {
    return Excerpt(state_->FormatMove(move));
  }

  // It encodes over `rubbish`, to show that everything is written.
  Appearance Look(const State& state, int rubbish = 0) {
    Appearance seen = {.turn = state.turn()};
    if (seen.turn == Turn::kOver) seen.value = game_.Value(state.Result());
    const std::span<const Move> moves = Listed(state);
    seen.moves.assign(moves.begin(), moves.end());
    if (encoding_.policy_size() > 0) {
      if (!IsPlayer(seen.turn)) return seen;
      for (const Move move : moves)
        seen.policy.push_back(state.PolicyIndex(move));
      std::ranges::sort(seen.policy);
    }
    seen.points.assign(encoding_.points(), rubbish);
    seen.globals.assign(encoding_.globals, static_cast<float>(rubbish));
    state.Encode(seen.points, seen.globals);
    return seen;
  }

  absl::Status CheckPosition() {
    trail_.Begin("while it listed the moves");
    const std::span<const Move> listed = Listed(*state_);
    const std::vector<Move> moves(listed.begin(), listed.end());
    SPAR_RETURN_IF_ERROR(CheckMoves(moves));
    trail_.Begin("while it gave the moves' chances or policy indexes");
    SPAR_RETURN_IF_ERROR(state_->turn() == Turn::kChance ? CheckChances(moves)
                                                         : CheckPolicy(moves));
    trail_.Begin("while it encoded the position");
    SPAR_RETURN_IF_ERROR(CheckInputs());
    trail_.Begin("while it played the same game under a symmetry");
    SPAR_RETURN_IF_ERROR(CheckTwin());
    trail_.Begin("while it solved the position, or one a move later");
    return CheckExactResult(moves);
  }

  absl::Status CheckMoves(std::span<const Move> moves) {
    if (moves.empty()) return BadInput("the game goes on, but has no move");
    if (const auto twice = std::ranges::adjacent_find(moves);
        twice != moves.end())
      return BadInput("the move ", Name(*twice), " is listed twice");
    for (const Move move : {moves[random_.Below(std::ssize(moves))], random_(),
                            Move(random_.Below(game_.max_legal_moves()))}) {
      if (state_->IsLegal(move) != std::ranges::binary_search(moves, move))
        return BadInput("move number ", move, " is legal only at times");
    }
    const std::span<Move> plausible = state_->PlausibleMoves(room_);
    std::ranges::sort(plausible);
    if (plausible.empty() || !std::ranges::includes(moves, plausible))
      return BadInput("the moves differ from one listing to the next");
    return absl::OkStatus();
  }

  absl::Status CheckChances(std::span<const Move> rolls) const {
    double sum = 0;
    for (const Move roll : rolls) {
      const float chance = state_->Chance(roll);
      if (!(chance > 0))
        return BadInput("the roll ", Name(roll), " has a chance of ", chance);
      sum += chance;
    }
    if (std::abs(sum - 1) <= 1e-4) return absl::OkStatus();
    return BadInput("the chances of the rolls add up to ", sum, ", not 1");
  }

  absl::Status CheckPolicy(std::span<const Move> moves) const {
    if (encoding_.policy_size() == 0) return absl::OkStatus();
    std::map<int, Move> by_index;
    for (const Move move : moves) {
      const int index = state_->PolicyIndex(move);
      if (index < 0 || index >= encoding_.policy_size())
        return BadInput("the move ", Name(move), " is outside the policy");
      if (const auto [other, fresh] = by_index.emplace(index, move); !fresh) {
        return BadInput("the moves ", Name(other->second), " and ", Name(move),
                        " have one policy index");
      }
    }
    return absl::OkStatus();
  }

  absl::Status CheckInputs() {
    const Appearance seen = Look(*state_);
    for (const uint64_t bits : seen.points) {
      if ((bits >> encoding_.planes) != 0)
        return BadInput("a plane is set beyond the last");
    }
    for (size_t i = 0; i < seen.globals.size(); ++i) {
      if (!(std::abs(seen.globals[i]) <= kLargestGlobal)) {
        return BadInput("global ", i, " is ", seen.globals[i],
                        "; scale it to about 1, and at most ", kLargestGlobal);
      }
    }
    if (seen == Look(*state_, -1)) return absl::OkStatus();
    return BadInput("the encoding differs from one time to the next");
  }

  // A proof may reach further than a move, but no move may contradict it.
  absl::Status CheckExactResult(std::span<const Move> moves) {
    const std::optional<Outcome> exact = state_->ExactResult();
    if (!exact || state_->turn() == Turn::kChance) return absl::OkStatus();
    const float sign = state_->turn() == Turn::kFirst ? 1 : -1;
    const float claimed = sign * game_.Value(*exact);
    bool reachable = false;
    for (const Move move : moves) {
      copy_->CopyFrom(*state_);
      copy_->Play(move);
      const std::optional<Outcome> next = KnownResult(*copy_);
      const float value = next ? sign * game_.Value(*next) : claimed;
      if (value > claimed)
        return BadInput("the move ", Name(move), " beats the solved result");
      reachable |= value == claimed;
    }
    if (!reachable) return BadInput("no move reaches the solved result");
    for (const Move move : state_->PerfectMoves(room_)) {
      copy_->CopyFrom(*state_);
      copy_->Play(move);
      if (KnownResult(*copy_).value_or(Outcome()).chances != exact->chances)
        return BadInput("the move ", Name(move), " is not perfect");
    }
    return absl::OkStatus();
  }

  absl::Status CheckName(Move move, const std::string& name) const {
    // A game that writes its positions out may have spaces in its moves.
    const auto fits =
        state_->FormatPosition() ? absl::ascii_isprint : absl::ascii_isgraph;
    if (name.empty() || name.size() > kLongestMoveName ||
        absl::StrContains(name, '#') || !std::ranges::all_of(name, fits)) {
      return BadInput("the name '", Excerpt(name),
                      "' is not one word of up to ", kLongestMoveName,
                      " ASCII characters, with no #");
    }
    const absl::StatusOr<Move> read = state_->ParseMove(name);
    if (read.ok() && *read == move) return absl::OkStatus();
    return BadInput("two moves have the name ", name);
  }

  absl::Status CheckPlay(Move move) {
    trail_.Begin("while it named the moves");
    const std::string name = state_->FormatMove(move);
    SPAR_RETURN_IF_ERROR(CheckName(move, name));
    trail_.Begin("while it drew the board");
    state_->view().Draw(*state_);
    state_->view().StepsOf(*state_, move);

    trail_.Begin("while it copied the position");
    const Appearance before = Look(*state_);
    copy_->CopyFrom(*state_);
    if (Look(*copy_) != before)
      return BadInput("a copy of the position differs");
    trail_.moves.Append(" " + name);
    ++trail_.moves_played;
    trail_.a_player_has_moved |= IsPlayer(state_->turn());
    trail_.Begin("in the last move, or on a look at the position after it");
    copy_->Play(move);
    if (Look(*state_) != before)
      return BadInput("the last move, on a copy, changed the original too");
    PlayTwin(move);
    state_->Play(transcript_.moves.emplace_back(move));
    if (Look(*state_) == Look(*copy_)) return absl::OkStatus();
    return BadInput("a copy of the position differs after the same move");
  }

  absl::Status CheckEnd() {
    trail_.Begin("while it gave the result");
    const Outcome result = state_->Result();
    if (!Listed(*state_).empty() ||
        std::reduce(result.chances.begin(), result.chances.end()) != 1 ||
        game_.Utility(Opposite(result, encoding_)) != -game_.Utility(result))
      return BadInput("the game is over, but has no single result");
    SPAR_RETURN_IF_ERROR(CheckTwin());
    trail_.Begin("while it drew the board or wrote the record");
    if (state_->Diagram().empty()) return BadInput("the diagram is empty");
    return CheckRecord();
  }

  // A match resumes from the remarks of its records.
  absl::Status CheckRecord() {
    transcript_.first_player = "Ann";
    transcript_.second_player = "Bob";
    transcript_.remark = "a=1 remark=2";
    const std::string text = game_.FormatRecord(transcript_);
    if (!absl::StrContains(text, transcript_.remark))
      return BadInput("the record lacks its remark");
    // Spar's own formats differ in what they count as a move, or as a game.
    if (IsBuiltInGame(game_.family())) return absl::OkStatus();
    trail_.Begin("while it read its record");
    std::vector<Move> moves;
    // The game outlives the reading, so the pointer need not own it.
    const std::shared_ptr<const Game> game(std::shared_ptr<void>(), &game_);
    SPAR_RETURN_IF_ERROR(
        ParseRecords(absl::StrCat("record.", game_.record_format().extension()),
                     text, {.game = game}, [&](absl::StatusOr<Record> record) {
                       if (record.ok()) moves = record->moves;
                       return record.status();
                     }));
    if (moves == transcript_.moves) return absl::OkStatus();
    return BadInput("the record reads back as other moves");
  }

  absl::Status CheckOpening() {
    trail_.moves.Clear();
    trail_.Begin("while it chose an opening");
    state_ = game_.Start();
    for (const Move move : game_.RandomOpening(random_)) {
      if (!state_->IsLegal(move))
        return BadInput("an opening goes on with the illegal move ", move);
      trail_.moves.Append(" " + state_->FormatMove(move));
      state_->Play(move);
    }
    return absl::OkStatus();
  }

  // A twin plays the same game under one symmetry. It must begin at the start
  // too, so that cannot be done where a set-up makes the start lopsided.
  void ChooseSymmetry() {
    const std::span<const Symmetry> all = game_.symmetries();
    if (all.size() == 1 || !state_->FormatStart().empty()) return;
    symmetry_ = 1 + static_cast<int>(seed_ % (all.size() - 1));
    twin_ = game_.Start();
  }

  const Symmetry& symmetry() const { return game_.symmetries()[symmetry_]; }

  void PlayTwin(Move move) {
    if (twin_ == nullptr) return;
    if (state_->turn() == Turn::kChance)
      return rolls_.push_back({move, state_->Chance(move)});
    const int index =
        symmetry().MovePolicyIndex(encoding_, state_->PolicyIndex(move));
    twin_->Play(*std::ranges::find(Listed(*twin_), index, [&](Move each) {
      return twin_->PolicyIndex(each);
    }));
  }

  absl::Status CheckTwin() {
    if (twin_ == nullptr || state_->turn() == Turn::kChance)
      return absl::OkStatus();
    const Appearance upright = Look(*state_);
    Appearance wanted = upright;
    symmetry().MovePoints(upright.points, wanted.points);
    symmetry().MoveGlobals(upright.globals, wanted.globals);
    for (int& index : wanted.policy)
      index = symmetry().MovePolicyIndex(encoding_, index);
    std::ranges::sort(wanted.policy);
    tries_left_ = 100'000;
    const std::string_view difference = RollTwinTo(wanted, rolls_);
    rolls_.clear();
    if (tries_left_ <= 0) twin_.reset();
    if (difference.empty() || twin_ == nullptr) return absl::OkStatus();
    return BadInput(
        "symmetry ", symmetry_, " changes the ", difference,
        transcript_.moves.empty() ? "; it must keep the start" : "");
  }

  // A symmetry does not say what becomes of a roll, so each as likely is tried,
  // beginning with the same one. Returns what still differs, if anything.
  std::string_view RollTwinTo(const Appearance& wanted,
                              std::span<const Roll> rolls) {
    const Appearance seen = Look(*twin_);
    if (rolls.empty() || seen.turn != Turn::kChance) {
      if (seen.turn != wanted.turn) return "turn or the end of the game";
      if (seen.value != wanted.value) return "result";
      if (seen.policy != wanted.policy) return "legal moves";
      // Go's ladder planes can depend on the order in which points are read.
      return (seen.points == wanted.points || IsBuiltInGame(game_.family())) &&
                     std::ranges::equal(seen.globals, wanted.globals, IsNear)
                 ? ""
                 : "encoding";
    }
    std::vector<Move> own = seen.moves;
    std::erase_if(own, [&](Move roll) {
      return !IsNear(twin_->Chance(roll), rolls[0].chance);
    });
    if (own.empty()) return "chances of the rolls";
    std::ranges::stable_partition(
        own, [&](Move roll) { return roll == rolls[0].move; });
    const std::unique_ptr<State> before = twin_->Clone();
    std::string_view first_difference;
    for (size_t i = 0; i < own.size() && --tries_left_ > 0; ++i) {
      twin_->CopyFrom(*before);
      twin_->Play(own[i]);
      const std::string_view difference = RollTwinTo(wanted, rolls.subspan(1));
      if (difference.empty()) return difference;
      if (i == 0) first_difference = difference;
    }
    return first_difference;
  }

  const Game& game_;
  const Encoding& encoding_;
  uint64_t seed_;
  Random random_;
  Trail& trail_;
  std::vector<Move> room_;
  std::unique_ptr<State> state_;
  std::unique_ptr<State> copy_;
  Transcript transcript_;

  int symmetry_ = 0;
  std::unique_ptr<State> twin_;  // Null if no symmetry is being checked.
  std::vector<Roll> rolls_;      // That the twin has yet to make.
  int tries_left_ = 0;
};

}  // namespace

absl::Status CheckRandomGame(const Game& game, uint64_t seed, Trail& trail) {
  try {
    return RandomGame(game, seed, trail).Check();
  } catch (const BrokenPromise& broken) {
    return BadInput(broken.what());
  }
}

}  // namespace spar
