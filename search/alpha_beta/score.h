#ifndef SPAR_SEARCH_ALPHA_BETA_SCORE_H_
#define SPAR_SEARCH_ALPHA_BETA_SCORE_H_

namespace spar::search {

// What a position is worth to the side to move. The network's estimate is
// kScorePerUnit times the inverse hyperbolic tangent of its value, and a proven
// win is kWinScore less its distance in plies.
using Score = int;

inline constexpr Score kScorePerUnit = 1000;
inline constexpr Score kLargestEstimate = 10'000;
inline constexpr Score kWinScore = 30'000;
inline constexpr Score kInfiniteScore = kWinScore + 1;

constexpr bool IsWin(Score score) { return score > kLargestEstimate; }
constexpr bool IsLoss(Score score) { return IsWin(-score); }
constexpr bool IsDecisive(Score score) { return IsWin(score) || IsLoss(score); }

// The score of the same position, were it so many plies further from the root.
constexpr Score Deeper(Score score, int plies) {
  if (!IsDecisive(score)) return score;
  return score > 0 ? score - plies : score + plies;
}

}  // namespace spar::search

#endif  // SPAR_SEARCH_ALPHA_BETA_SCORE_H_
