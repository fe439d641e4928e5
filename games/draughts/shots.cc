#include "games/draughts/shots.h"

#include <algorithm>

#include "games/draughts/material.h"
#include "games/draughts/moves.h"

namespace spar::draughts {
namespace {

// After one sacrifice. Many kings have far more ways to capture.
constexpr int kMostPositions = 24;

// Whether the attacker can force this lead by the time that the captures end.
// The answer is no once the positions allowed have run out.
bool Reaches(const Rules& rules, const Board& board, Colour attacker, int lead,
             int& allowed) {
  if (--allowed < 0) return false;
  MoveBuffer room;
  const std::span<const Move> captures = ListCaptures(rules, board, room);
  if (captures.empty()) return MaterialLead(rules, board, attacker) >= lead;
  const auto reaches = [&](Move move) {
    return Reaches(rules, After(rules, board, move), attacker, lead, allowed);
  };
  return board.to_move == attacker ? std::ranges::any_of(captures, reaches)
                                   : std::ranges::all_of(captures, reaches);
}

}  // namespace

std::span<Move> ListShots(const Rules& rules, const Board& board, Trade least,
                          std::span<Move> room) {
  const int lead = MaterialLead(rules, board, board.to_move) +
                   (least == Trade::kGainful ? 1 : 0);
  const std::span<Move> offers = ListOffers(rules, board, room);
  const auto fails = [&](Move move) {
    int allowed = kMostPositions;
    return !Reaches(rules, After(rules, board, move), board.to_move, lead,
                    allowed);
  };
  return {offers.begin(), std::ranges::remove_if(offers, fails).begin()};
}

}  // namespace spar::draughts
