#ifndef SPAR_GAMES_BACKGAMMON_FEATURES_H_
#define SPAR_GAMES_BACKGAMMON_FEATURES_H_

#include <cstdint>
#include <span>

#include "base/encoding.h"
#include "games/backgammon/board.h"
#include "games/backgammon/rules.h"

namespace spar::backgammon {

// The network judges a position before the dice are rolled. Its inputs are
// those of the side on roll, those of the other side, and two that they share.
// Those from kAnchor to kPrime are 0 once the sides have passed each other.

// A side's inputs begin with four for each of its points from 1 to 24: whether
// it has one checker there or more, two or more, and three or more, and half of
// the checkers beyond three.
inline constexpr int kInputsPerPoint = 4;

enum SideInput : uint8_t {
  kOnBar = kPoints * kInputsPerPoint,  // Whether any checker is.
  kMoreOnBar,                          // Half of those beyond the first.
  kBorneOff,                           // The share of its checkers.
  kGammonSaved,                        // Rules::SavesGammon.
  kPipCount,                           // Over 100.
  kPipsToHome,                         // To bring all checkers home, over 50.
  kPipsInContact,  // To pass the opponent's last checker, over 100.
  kRear,           // Where its last checker stands, over 25.
  kAnchor,    // Its best point from 18 up, as the opponent numbers it, over 7.
  kShots,     // The share of rolls with which it could hit.
  kShotPips,  // The mean of the most pips that one hit costs, over 8.
  kEscapes,   // The share of rolls that its last checker could play in full.
  kWorstEscapes,  // The least such share for a checker anywhere from 15 up.
  kEntries,       // The share of rolls with which a checker would enter.
  kPrime,  // Its longest row of points before an opposing checker, over 6.
  kSpareCheckers,  // Checkers above its 3-point, beyond two to a point, over 8.
  kInputsPerSide,
};

enum SharedInput : uint8_t {
  kContact = 2 * kInputsPerSide,  // Whether the sides have yet to pass.
  kRaceLead,  // The roller's lead in pips, plus 4, over the root of both counts
              // together; halved, and within +-2.
  kInputCount,
};

// From the best for the side on roll.
inline constexpr std::array<int, kMaxOutcomes> kOutcomePoints = {3,  2,  1,
                                                                 -1, -2, -3};

// Where so many points stand among them.
constexpr int OutcomeOf(int points) {
  return points > 0 ? 3 - points : 2 - points;
}

inline constexpr Encoding kEncoding = {
    .version = 1, .globals = kInputCount, .outcomes = kMaxOutcomes};

void EncodeFeatures(const Rules& rules, const Board& board,
                    std::span<float> inputs);

}  // namespace spar::backgammon

#endif  // SPAR_GAMES_BACKGAMMON_FEATURES_H_
