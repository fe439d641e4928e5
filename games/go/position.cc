#include "games/go/position.h"

#include <algorithm>
#include <array>

#include "base/status.h"
#include "games/go/board.h"
#include "games/go/features.h"
#include "games/go/notation.h"
#include "games/go/rules.h"
#include "games/go/scoring/score_state.h"
#include "games/go/superko.h"

namespace spar::go {
namespace {

template <int Words>
class BitboardPosition final : public Position {
 public:
  using Cells = Bitboard<Words>;

  explicit BitboardPosition(const Rules& rules)
      : rules_(rules), board_(rules.size), history_(rules) {}

  absl::Status Arrange(const SetUp& set_up, int stones_to_place) {
    for (const Move point : set_up.black)
      SPAR_RETURN_IF_ERROR(PutDown(Colour::kBlack, point));
    for (const Move point : set_up.white)
      SPAR_RETURN_IF_ERROR(PutDown(Colour::kWhite, point));
    for (const Colour colour : {Colour::kBlack, Colour::kWhite}) {
      const Cells& stones = board_.stones(colour);
      const Cells smothered =
          stones - board_.Flood(board_.Beside(board_.empty()) & stones, stones);
      if (smothered.any())
        return BadSetUp(board_.PointOf(smothered.first()), "has no liberty");
    }
    mover_ = set_up.mover;
    stones_to_place_ = stones_to_place;
    history_.Add(board_, mover_);
    return absl::OkStatus();
  }

  std::unique_ptr<State> Clone() const override {
    auto clone = std::make_unique<BitboardPosition>(rules_);
    *clone = *this;
    return clone;
  }

  void CopyFrom(const State& other) override {
    *this = static_cast<const BitboardPosition&>(other);
  }

  const Rules& rules() const override { return rules_; }

  Turn turn() const override {
    if (passes_ >= 2 || length_ >= rules_.max_length()) return Turn::kOver;
    return viewer();
  }

  Turn viewer() const override {
    return mover_ == Colour::kBlack ? Turn::kFirst : Turn::kSecond;
  }

  bool stopped() const override {
    return score_state_.cleaning_up() ? recent_count_ == 0 : passes_ >= 2;
  }
  bool stones_cost() const override { return score_state_.stones_cost(); }
  int passes() const override { return stopped() ? 2 : passes_; }

  std::optional<Colour> StoneAt(Move point) const override {
    for (const Colour colour : {Colour::kBlack, Colour::kWhite}) {
      if (board_.stones(colour).Has(CellOf(point))) return colour;
    }
    return std::nullopt;
  }

  std::string_view WhyIllegal(Move move) const override {
    if (turn() == Turn::kOver) return "the game is over";
    if (move == rules_.pass())
      return stones_to_place_ > 0 ? "the handicap is not yet placed" : "";
    if (move > rules_.pass()) return "it is off the board";
    if (StoneAt(move).has_value()) return "the point is taken";
    const auto bans =
        history_.BansAmong(Cells::Of(CellOf(move)), board_, mover_);
    if (bans.suicides.any()) return "it is suicide";
    if (bans.repeats.any()) return "it repeats an earlier position (ko)";
    return {};
  }

  std::span<Move> LegalMoves(std::span<Move> moves) const override {
    return ListMoves(history_.LegalCells(board_, mover_), Passing::kListed,
                     moves);
  }

  // Leaves out filling an eye of a single chain, and being the first to pass on
  // a board that is still mostly empty.
  std::span<Move> PlausibleMoves(std::span<Move> moves) const override {
    const Cells& own = board_.stones(mover_);
    Cells cells = history_.LegalCells(board_, mover_);
    (cells - board_.Beside(board_.all() - own)).ForEach([&](int eye) {
      const Cells walls = board_.Beside(Cells::Of(eye));
      if ((walls - board_.Flood(Cells::Of(walls.first()), own)).none())
        cells -= Cells::Of(eye);
    });
    const bool early = passes_ == 0 && 3 * length_ < rules_.points();
    return ListMoves(
        cells, early && cells.any() ? Passing::kLeftOut : Passing::kListed,
        moves);
  }

  // The leader can answer a pass with another.
  std::optional<Outcome> ExactResult() const override {
    if (passes_ != 1 || score_state_.stones_cost() || turn() == Turn::kOver)
      return std::nullopt;
    const Outcome result = Result();
    const float lead = mover_ == Colour::kBlack ? result.score : -result.score;
    return lead > 0 ? std::optional(result) : std::nullopt;
  }

  std::span<Move> PerfectMoves(std::span<Move> moves) const override {
    if (!ExactResult()) return {};
    moves[0] = rules_.pass();
    return moves.first(1);
  }

  void Play(Move move) override {
    if (move == rules_.pass()) {
      board_.Pass();
      ++passes_;
    } else {
      if (!board_.Play(mover_, CellOf(move)))
        board_.TakeOff(board_.Chain(mover_, CellOf(move)));
      score_state_.AddStone(mover_);
      passes_ = 0;
    }
    std::shift_right(recent_.begin(), recent_.end(), 1);
    recent_.front() = move;
    recent_count_ = std::min(recent_count_ + 1, kRecentMoves);
    ++length_;

    if (stones_to_place_ > 0) --stones_to_place_;
    if (stones_to_place_ > 0) {
      recent_count_ = 0;
    } else {
      mover_ = Opponent(mover_);
    }
    history_.Add(board_, mover_);
    if (passes_ == 2 && score_state_.stones_cost()) {
      score_state_.BeginCleanUp(board_);
      passes_ = recent_count_ = 0;
    }
  }

  void Resume(Colour mover) override {
    const bool was_stopped = stopped();
    if (was_stopped) score_state_.CancelCleanUp();
    if (mover != mover_) {
      board_.Pass();
      passes_ = stones_to_place_ = 0;
      if (!score_state_.cleaning_up()) recent_count_ = 0;
      history_.Add(board_, mover);
    } else if (was_stopped || passes_ >= 2) {
      passes_ = recent_count_ = 1;
    }
    if (length_ >= rules_.max_length()) length_ = rules_.points();
    mover_ = mover;
  }

  float ScoreWithout(std::span<const Move> dead) const override {
    const auto [black, white] =
        score_state_.Owned(board_, board_.CellsOf(dead));
    return static_cast<float>(black.count() - white.count()) - Compensation();
  }
  float Compensation() const override {
    return rules_.komi + static_cast<float>(score_state_.black_cost());
  }
  int Prisoners(Colour colour) const override {
    return score_state_.placed(Opponent(colour)) -
           board_.stones(Opponent(colour)).count();
  }

  void Ownership(std::span<int8_t> owners) const override {
    std::ranges::fill(owners, 0);
    const auto [black, white] = score_state_.Owned(board_);
    black.ForEach([&](int cell) { owners[board_.PointOf(cell)] = 1; });
    white.ForEach([&](int cell) { owners[board_.PointOf(cell)] = -1; });
  }

  void Encode(std::span<PointBits> points,
              std::span<float> globals) const override {
    const Situation<Words> situation = {
        .mover = mover_,
        .komi = Compensation(),
        .stones_cost = score_state_.stones_cost(),
        .repeats = history_.Repeats(board_, mover_),
        .recent_moves = std::span(recent_).first(recent_count_)};
    WriteFeatures(rules_, board_, situation, points, globals);
  }

 private:
  enum class Passing : uint8_t { kListed, kLeftOut };

  int CellOf(Move point) const {
    return board_.CellOf(static_cast<int>(point));
  }

  absl::Status PutDown(Colour colour, Move point) {
    if (point >= rules_.pass())
      return BadInput("a set-up stone must be on the board");
    if (StoneAt(point).has_value()) return BadSetUp(point, "is given twice");
    board_.SetUp(colour, CellOf(point));
    score_state_.AddStone(colour);
    return absl::OkStatus();
  }

  absl::Status BadSetUp(Move point, std::string_view cause) const {
    return BadInput("the set-up stone on ", FormatMove(point), " ", cause);
  }

  std::span<Move> ListMoves(const Cells& cells, Passing passing,
                            std::span<Move> moves) const {
    if (turn() == Turn::kOver) return {};
    size_t count = 0;
    cells.ForEach([&](int cell) { moves[count++] = board_.PointOf(cell); });
    if (passing == Passing::kListed && stones_to_place_ == 0)
      moves[count++] = rules_.pass();
    return moves.first(count);
  }

  Rules rules_;
  Board<Words> board_;
  Superko<Words> history_;
  ScoreState<Words> score_state_{rules_.scoring};
  std::array<Move, kRecentMoves> recent_{};  // The latest first.
  int recent_count_ = 0;
  int length_ = 0;
  int passes_ = 0;           // In a row.
  int stones_to_place_ = 0;  // Of a free handicap.
  Colour mover_ = Colour::kBlack;
};

template <int Words>
absl::StatusOr<std::unique_ptr<Position>> Arranged(const Rules& rules,
                                                   const SetUp& set_up,
                                                   int stones_to_place) {
  if constexpr (Words < 6) {
    if (!Board<Words>::Holds(rules.size))
      return Arranged<Words + 2>(rules, set_up, stones_to_place);
  }
  auto position = std::make_unique<BitboardPosition<Words>>(rules);
  SPAR_RETURN_IF_ERROR(position->Arrange(set_up, stones_to_place));
  return position;
}

}  // namespace

std::unique_ptr<Position> Position::Start(const Rules& rules) {
  if (rules.handicap == 0 || rules.placement == Placement::kFree)
    return *Arranged<2>(rules, {}, rules.handicap);
  return *Start(
      rules,
      {.black = HandicapPoints(rules), .white = {}, .mover = Colour::kWhite});
}

absl::StatusOr<std::unique_ptr<Position>> Position::Start(const Rules& rules,
                                                          const SetUp& set_up) {
  return Arranged<2>(rules, set_up, /*stones_to_place=*/0);
}

void Position::PlayOn() {
  if (turn() == Turn::kOver) Resume(mover());
}

void Position::PlayAsRecorded(Move move) {
  if (move == rules().pass() && rules().scoring == Scoring::kArea) {
    Resume(Opponent(mover()));
  } else {
    Play(move);
  }
}

Outcome Position::Result() const {
  const float score = Score();
  if (score == 0) return {.chances = {0.5F, 0.5F}};
  const float win = score > 0 ? 1 : 0;
  return {.chances = {win, 1 - win}, .score = score};
}

std::string Position::FormatMove(Move move) const {
  return FormatVertex(rules(), move);
}

absl::StatusOr<Move> Position::ParseMove(std::string_view text) const {
  SPAR_ASSIGN_OR_RETURN(const Move move, ParseVertex(rules(), text));
  const std::string_view why = WhyIllegal(move);
  if (why.empty()) return move;
  return BadInput(FormatMove(move), " is illegal: ", why);
}

std::string Position::FormatStart() const { return FormatSetUp(*this); }

}  // namespace spar::go
