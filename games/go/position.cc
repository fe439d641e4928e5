#include "games/go/position.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "games/go/area.h"
#include "games/go/board.h"
#include "games/go/features.h"
#include "games/go/notation.h"
#include "games/go/superko.h"

namespace spar::go {
namespace {

template <int Words>
class BitboardPosition final : public Position {
 public:
  using Cells = Bitboard<Words>;

  explicit BitboardPosition(const Rules& rules)
      : rules_(rules), board_(rules.size), seen_(rules.max_length() + 1) {}

  absl::Status Arrange(const SetUp& set_up) {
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
      ever_held_[static_cast<int>(colour)] = stones;
    }
    mover_ = set_up.mover;
    seen_.Add(board_.Hash());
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

  std::optional<Colour> StoneAt(Move point) const override {
    for (const Colour colour : {Colour::kBlack, Colour::kWhite}) {
      if (board_.stones(colour).Has(CellOf(point))) return colour;
    }
    return std::nullopt;
  }

  std::string_view WhyIllegal(Move move) const override {
    if (turn() == Turn::kOver) return "the game is over";
    if (move == rules_.pass()) return {};
    if (move > rules_.pass()) return "it is off the board";
    if (StoneAt(move).has_value()) return "the point is taken";
    const Bans bans = BansAmong(Cells::Of(CellOf(move)));
    if (bans.suicides.any()) return "it is suicide";
    if (bans.repeats.any()) return "it repeats an earlier position";
    return {};
  }

  std::span<Move> LegalMoves(std::span<Move> moves) const override {
    return ListMoves(LegalCells(), Passing::kListed, moves);
  }

  // Leaves out filling an eye of a single chain, and being the first to pass on
  // a board that is still mostly empty.
  std::span<Move> PlausibleMoves(std::span<Move> moves) const override {
    const Cells& own = board_.stones(mover_);
    Cells cells = LegalCells();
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

  std::optional<Move> WinningMove() const override {
    if (passes_ != 1 || turn() == Turn::kOver) return std::nullopt;
    const float lead = mover_ == Colour::kBlack ? Score() : -Score();
    return lead > 0 ? std::optional(rules_.pass()) : std::nullopt;
  }

  void Play(Move move) override {
    if (move == rules_.pass()) {
      board_.Pass();
      ++passes_;
    } else {
      board_.Play(mover_, CellOf(move));
      ever_held_[static_cast<int>(mover_)] |= board_.stones(mover_);
      seen_.Add(board_.Hash());
      passes_ = 0;
    }
    std::shift_right(recent_.begin(), recent_.end(), 1);
    recent_.front() = move;
    recent_count_ = std::min(recent_count_ + 1, kRecentMoves);
    mover_ = Opponent(mover_);
    ++length_;
  }

  void Resume(Colour mover) override {
    if (mover != mover_) {
      board_.Pass();
      recent_count_ = 0;
      passes_ = 0;
    } else if (passes_ >= 2) {
      recent_count_ = 1;
      passes_ = 1;
    }
    if (length_ >= rules_.max_length()) length_ = rules_.points();
    mover_ = mover;
  }

  float Score() const override {
    const int lead = Area(board_, Colour::kBlack).count() -
                     Area(board_, Colour::kWhite).count();
    return static_cast<float>(lead) - rules_.komi;
  }

  void Ownership(std::span<int8_t> owners) const override {
    std::ranges::fill(owners, 0);
    Area(board_, Colour::kBlack).ForEach([&](int cell) {
      owners[board_.PointOf(cell)] = 1;
    });
    Area(board_, Colour::kWhite).ForEach([&](int cell) {
      owners[board_.PointOf(cell)] = -1;
    });
  }

  void Encode(std::span<PointBits> points,
              std::span<float> globals) const override {
    const Situation<Words> situation = {
        .mover = mover_,
        .repeats = BansAmong(MightRepeat()).repeats,
        .recent_moves = std::span(recent_).first(recent_count_)};
    WriteFeatures(rules_, board_, situation, points, globals);
  }

 private:
  enum class Passing : uint8_t { kListed, kLeftOut };

  struct Bans {
    Cells suicides;
    Cells repeats;
  };

  int CellOf(Move point) const {
    return board_.CellOf(static_cast<int>(point));
  }

  absl::Status PutDown(Colour colour, Move point) {
    if (point >= rules_.pass())
      return absl::InvalidArgumentError("a set-up stone must be on the board");
    if (StoneAt(point).has_value()) return BadSetUp(point, "is given twice");
    board_.SetUp(colour, CellOf(point));
    return absl::OkStatus();
  }

  absl::Status BadSetUp(Move point, std::string_view cause) const {
    return absl::InvalidArgumentError(
        absl::StrCat("the set-up stone on ", FormatMove(point), " ", cause));
  }

  // A stone can only repeat a position where its side has had one before.
  Cells MightRepeat() const {
    return board_.empty() & ever_held_[static_cast<int>(mover_)];
  }

  Bans BansAmong(const Cells& candidates) const {
    Bans bans;
    candidates.ForEach([&](int cell) {
      Board<Words> after = board_;
      if (!after.Play(mover_, cell)) {
        bans.suicides |= Cells::Of(cell);
      } else if (seen_.Contains(after.Hash())) {
        bans.repeats |= Cells::Of(cell);
      }
    });
    return bans;
  }

  Cells LegalCells() const {
    const Cells empty = board_.empty();
    const Bans bans = BansAmong((empty - board_.Beside(empty)) | MightRepeat());
    return empty - bans.suicides - bans.repeats;
  }

  std::span<Move> ListMoves(const Cells& cells, Passing passing,
                            std::span<Move> moves) const {
    if (turn() == Turn::kOver) return {};
    size_t count = 0;
    cells.ForEach([&](int cell) { moves[count++] = board_.PointOf(cell); });
    if (passing == Passing::kListed) moves[count++] = rules_.pass();
    return moves.first(count);
  }

  Rules rules_;
  Board<Words> board_;
  Superko seen_;
  std::array<Cells, 2> ever_held_;           // By colour.
  std::array<Move, kRecentMoves> recent_{};  // The latest first.
  int recent_count_ = 0;
  int length_ = 0;
  int passes_ = 0;  // In a row.
  Colour mover_ = Colour::kBlack;
};

template <int Words>
absl::StatusOr<std::unique_ptr<Position>> StartWith(const Rules& rules,
                                                    const SetUp& set_up) {
  auto position = std::make_unique<BitboardPosition<Words>>(rules);
  SPAR_RETURN_IF_ERROR(position->Arrange(set_up));
  return position;
}

}  // namespace

std::unique_ptr<Position> Position::Start(const Rules& rules) {
  return *Start(rules, SetUp{});
}

absl::StatusOr<std::unique_ptr<Position>> Position::Start(const Rules& rules,
                                                          const SetUp& set_up) {
  if (Board<2>::Holds(rules.size)) return StartWith<2>(rules, set_up);
  if (Board<4>::Holds(rules.size)) return StartWith<4>(rules, set_up);
  return StartWith<6>(rules, set_up);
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
  return absl::InvalidArgumentError(
      absl::StrCat(FormatMove(move), " is illegal: ", why));
}

std::string Position::Diagram() const { return DrawBoard(*this); }

}  // namespace spar::go
