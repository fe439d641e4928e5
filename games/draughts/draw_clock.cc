#include "games/draughts/draw_clock.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "games/draughts/moves.h"

namespace spar::draughts {
namespace {

enum class Restart : uint8_t { kNever, kOnManOrCapture, kOnCrownOrCapture };

// The game is drawn once `applies` has held for so many moves by each side.
struct Countdown {
  int moves;
  bool (*applies)(const Rules&, const Board&);
  std::string_view words;  // They follow "Each side has made 5 moves".
  Restart restart = Restart::kNever;
};

bool Always(const Rules& /*rules*/, const Board& /*board*/) { return true; }

// Whether a lone king faces pieces that include a king and pass the test.
bool LoneKingFaces(const Board& board, auto test) {
  return std::ranges::any_of(std::array{kWhite, kBlack}, [&](Colour colour) {
    const Squares lone = board.pieces[colour];
    const Squares others = board.pieces[Other(colour)];
    return Count(lone) == 1 && (lone & board.kings) != 0 &&
           (others & board.kings) != 0 && test(others);
  });
}

template <int kMost>
bool LoneKingFacesUpTo(const Rules& /*rules*/, const Board& board) {
  return LoneKingFaces(board,
                       [](Squares others) { return Count(others) <= kMost; });
}

bool LoneKingFacesThreeKings(const Rules& /*rules*/, const Board& board) {
  return LoneKingFaces(
      board, [&](Squares others) { return Count(others & board.kings) >= 3; });
}

bool LoneKingHoldsLongDiagonal(const Rules& rules, const Board& board) {
  return LoneKingFaces(board, [&](Squares others) {
    Squares diagonal = 0;
    for (int row = 0; row < rules.size; ++row)
      diagonal |= Only(SquareAt(row, rules.size - 1 - row));
    return Count(others) == 3 && (others & diagonal) == 0 &&
           (board.occupied() & diagonal) != 0;
  });
}

template <int kFewest, int kMost>
bool BothHaveKingsAmong(const Rules& /*rules*/, const Board& board) {
  const int pieces = Count(board.occupied());
  return (board.own() & board.kings) != 0 &&
         (board.enemy() & board.kings) != 0 && pieces >= kFewest &&
         pieces <= kMost;
}

constexpr Countdown KingMoves(int moves) {
  return {moves, Always, "with kings alone, and no capture",
          Restart::kOnManOrCapture};
}
constexpr Countdown kLongDiagonal = {
    5, LoneKingHoldsLongDiagonal,
    "while a lone king held the long diagonal against three pieces"};
constexpr Countdown kAgainstTwo = {5, LoneKingFacesUpTo<2>,
                                   "while a lone king faced one or two pieces"};

// Each list begins with the count of king moves.
constexpr std::array kEnglishCounts = {KingMoves(DrawClock::kMaxKingPlies / 2)};
constexpr std::array kBrazilianCounts = {
    KingMoves(15),
    Countdown{15, LoneKingFacesThreeKings,
              "while a lone king faced three kings or more"},
    Countdown{30, BothHaveKingsAmong<4, 5>,
              "with 4 or 5 pieces left, and no capture or crowning",
              Restart::kOnCrownOrCapture},
    Countdown{60, BothHaveKingsAmong<6, 7>,
              "with 6 or 7 pieces left, and no capture or crowning",
              Restart::kOnCrownOrCapture},
    kLongDiagonal,
    kAgainstTwo,
};
constexpr std::array kInternationalCounts = {
    KingMoves(25),
    Countdown{16, LoneKingFacesUpTo<3>,
              "while a lone king faced up to three pieces"},
    kLongDiagonal,
    kAgainstTwo,
};

std::span<const Countdown> CountsOf(const Rules& rules) {
  if (rules.draws == DrawCode::kEnglish) return kEnglishCounts;
  if (rules.draws == DrawCode::kBrazilian) return kBrazilianCounts;
  return kInternationalCounts;
}

bool Restarts(const Countdown& count, const Board& before, Move move,
              const Board& after) {
  if (count.restart == Restart::kNever) return false;
  if (Captured(move) != 0) return true;
  return !Has(before.kings, From(move)) &&
         (count.restart == Restart::kOnManOrCapture ||
          Has(after.kings, To(move)));
}

// The men stand still while a hash is kept, so the kings say everything.
uint64_t HashOfKings(const Board& board) {
  return Scramble(Scramble(board.own() & board.kings) + board.kings) +
         board.to_move;
}

}  // namespace

int DrawClock::PliesAllowed(const Rules& rules, const Board& board) {
  int plies = kMaxKingPlies;
  for (const Countdown& count : CountsOf(rules)) {
    if (count.applies(rules, board)) plies = std::min(plies, 2 * count.moves);
  }
  return plies;
}

bool DrawClock::RestartsAll(const Rules& rules, const Board& before,
                            Move move) {
  const Board after = After(rules, before, move);
  return std::ranges::all_of(CountsOf(rules), [&](const Countdown& count) {
    return Restarts(count, before, move, after) ||
           !count.applies(rules, before) || !count.applies(rules, after);
  });
}

DrawClock::DrawClock(const Rules& rules, const Board& board) : rules_(&rules) {
  const std::span<const Countdown> counts = CountsOf(rules);
  for (size_t i = 0; i < counts.size(); ++i)
    plies_[i] = counts[i].applies(rules, board) ? 0 : -1;
  seen_[0] = HashOfKings(board);
}

void DrawClock::Tick(const Board& before, Move move, const Board& after) {
  const std::span<const Countdown> counts = CountsOf(*rules_);
  for (size_t i = 0; i < counts.size(); ++i) {
    // Only the first count applies without kings.
    if (i > 0 && (after.kings == 0 || !counts[i].applies(*rules_, after))) {
      plies_[i] = -1;
    } else if (Restarts(counts[i], before, move, after)) {
      plies_[i] = 0;
    } else if (++plies_[i] == 2 * counts[i].moves) {
      drawn_ = true;
    }
  }
  const uint64_t hash = seen_[king_plies()] = HashOfKings(after);
  repetitions_ = std::count(seen_.begin(), seen_.begin() + king_plies(), hash);
  drawn_ |= repetitions_ == 2;
  if (king_plies() == 0) seen_twice_ = 0;
  if (repetitions_ > 0) seen_twice_ += hash;
}

uint64_t DrawClock::Hash() const {
  uint64_t counts = 0;
  std::memcpy(&counts, plies_.data(), sizeof(plies_));
  return counts + seen_twice_;
}

int DrawClock::plies_left() const {
  const std::span<const Countdown> counts = CountsOf(*rules_);
  int left = kMaxKingPlies;
  for (size_t i = 0; i < counts.size(); ++i) {
    if (plies_[i] >= 0)
      left = std::min(left, (2 * counts[i].moves) - plies_[i]);
  }
  return left;
}

std::string DrawClock::WhyDrawn() const {
  const std::span<const Countdown> counts = CountsOf(*rules_);
  for (size_t i = 0; i < counts.size(); ++i) {
    if (plies_[i] == 2 * counts[i].moves) {
      return absl::StrCat("Each side has made ", counts[i].moves, " moves ",
                          counts[i].words);
    }
  }
  return "The same position has come up for the third time";
}

float DrawClock::king_share() const {
  return plies_[0] / (2.0F * CountsOf(*rules_)[0].moves);
}

float DrawClock::ending_share() const {
  const std::span<const Countdown> counts = CountsOf(*rules_);
  float share = -1;
  for (size_t i = 1; i < counts.size(); ++i) {
    if (plies_[i] >= 0)
      share = std::max(share, plies_[i] / (2.0F * counts[i].moves));
  }
  return share;
}

}  // namespace spar::draughts
