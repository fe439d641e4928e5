// Connect Four, as a plug-in. From the top of the checkout:
//
//   cd examples/connect4
//   c++ -std=c++17 -O2 -shared -fPIC -I../../include connect4.cc -o connect4.so
//   ../../run train connect4.so --minutes 10

#include "spar/game.h"

using namespace spar::game;  // NOLINT(google-build-using-namespace)

// A move is the point on which the disc lands, and so its own policy index.
class Connect4 {
 public:
  static Spec Describe() {
    Spec spec;
    spec.name = "connect4";
    spec.rows = kRows;
    spec.columns = kColumns;
    spec.planes = 6;
    spec.globals = 1;
    spec.point_moves = 1;
    spec.symmetries = {spec.LeftToRight()};
    return spec;
  }

  Turn ToMove() const {
    if (won_ || discs_ == kPoints) return Turn::kOver;
    return discs_ % 2 == 0 ? Turn::kFirst : Turn::kSecond;
  }

  void ListMoves(MoveList& moves) const {
    const Bits landing = Landing();
    for (int point = 0; point < kPoints; ++point) {
      if (Has(landing, point)) moves.Add(point);
    }
  }

  void Play(Move move) {
    const Bits disc = BitOf(static_cast<int>(move));
    won_ = (Threats(own_) & disc) != 0;
    own_ = std::exchange(other_, own_ | disc);
    ++discs_;
  }

  int Result() const { return won_ ? -Sign() : 0; }

  // Planes 0 and 1 are what Spar draws. The others save the network some work.
  void Encode(Inputs& inputs) const {
    const Bits planes[] = {own_,          other_,          Landing(),
                           Threats(own_), Threats(other_), kOddRows};
    for (int plane = 0; plane < 6; ++plane) {
      for (int point = 0; point < kPoints; ++point)
        inputs.Set(plane, point, Has(planes[plane], point));
    }
    inputs.SetGlobal(0, Sign());
  }

  std::string MoveName(Move move) const {
    return std::to_string((move % kColumns) + 1);
  }

  // Optional: the search spends nothing on a position whose result is plain.
  std::optional<int> Solve() const {
    const Bits landing = Landing();
    if ((Threats(own_) & landing) != 0) return Sign();
    const Bits threats = Threats(other_);
    const Bits forced = threats & landing;
    const bool two_forced = (forced & (forced - 1)) != 0;
    const Bits safe = (forced != 0 ? forced : landing) & ~(threats << kRow);
    if (two_forced || safe == 0) return -Sign();
    return std::nullopt;
  }

 private:
  // A set of points, by rows from the top. Each row ends in a bit that stays
  // empty, so that no line runs on from one into the next.
  using Bits = std::uint64_t;

  static constexpr int kRows = 6;
  static constexpr int kColumns = 7;
  static constexpr int kPoints = kRows * kColumns;
  static constexpr int kRow = kColumns + 1;
  static constexpr Bits kBoard = 0x7f7f7f7f7f7f;
  static constexpr Bits kOddRows = 0x7f007f007f00;  // From the bottom.

  static Bits BitOf(int point) {
    return Bits{1} << (point + (point / kColumns));
  }
  static bool Has(Bits set, int point) { return (set & BitOf(point)) != 0; }

  // 1 if the first player is to move, or else -1.
  int Sign() const { return discs_ % 2 == 0 ? 1 : -1; }
  Bits Empty() const { return kBoard & ~(own_ | other_); }
  Bits Landing() const { return Empty() & ~(Empty() >> kRow); }

  // The empty points that would make four with these discs.
  Bits Threats(Bits discs) const {
    Bits threats = 0;
    for (const int step : {1, kRow - 1, kRow, kRow + 1}) {
      const Bits before = (discs << step) & (discs << (2 * step));
      const Bits after = (discs >> step) & (discs >> (2 * step));
      threats |= before & ((discs << (3 * step)) | (discs >> step));
      threats |= after & ((discs >> (3 * step)) | (discs << step));
    }
    return threats & Empty();
  }

  Bits own_ = 0;  // Of the player to move.
  Bits other_ = 0;
  int discs_ = 0;
  bool won_ = false;  // By the last move.
};

SPAR_GAME(Connect4)
