#include "games/survey.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace spar {
namespace {

// Stored runs and models hold the hashes, so nothing that goes into them may
// ever change.
constexpr int kMostGames = 1000;
constexpr int kEnoughMoves = 20'000;

void Mix(uint64_t& hash, uint64_t number) { hash = DeriveSeed(hash, number); }

// Compilers may differ in a number's last bits. The odd scale keeps the usual
// fractions clear of the points at which that would change the rounding.
void MixRounded(uint64_t& hash, float number) {
  Mix(hash, std::llround(number * 317.3183));
}

class Surveyor {
 public:
  explicit Surveyor(const Game& game)
      : game_(game),
        room_(game.max_legal_moves()),
        points_(game.encoding().points()),
        globals_(game.encoding().globals) {}

  Survey Run() {
    const Encoding& shape = game_.encoding();
    for (const int size :
         {shape.height, shape.width, shape.planes, shape.globals,
          shape.policy_planes, shape.policy_extras})
      Mix(survey_.encoding, size);
    Mix(survey_.rules, shape.version);
    Mix(survey_.rules, game_.max_length());
    int games = 0;
    for (; games < kMostGames && moves_ < kEnoughMoves; ++games) PlayGame();
    survey_.length = static_cast<double>(decisions_) / games;
    survey_.branching = static_cast<double>(choices_) / std::max(decisions_, 1);
    return survey_;
  }

 private:
  void PlayGame() {
    const std::unique_ptr<State> state = game_.Start();
    for (; state->turn() != Turn::kOver; ++moves_) {
      const std::span<Move> moves = state->LegalMoves(room_);
      std::ranges::sort(moves);
      Mix(survey_.rules, static_cast<uint64_t>(state->turn()));
      for (const Move move : moves) Mix(survey_.rules, move);
      if (state->turn() == Turn::kChance) {
        survey_.has_dice = true;
        for (const Move roll : moves)
          MixRounded(survey_.rules, state->Chance(roll));
      } else {
        NoteDecision(*state, moves);
      }
      state->Play(moves[random_.Below(static_cast<int>(moves.size()))]);
    }
    MixRounded(survey_.rules, game_.Value(state->Result()));
  }

  void NoteDecision(const State& state, std::span<const Move> moves) {
    ++decisions_;
    choices_ += std::ssize(moves);
    state.Encode(points_, globals_);
    for (const PointBits bits : points_) Mix(survey_.encoding, bits);
    for (const float global : globals_) MixRounded(survey_.encoding, global);
    if (game_.encoding().policy_size() == 0) return;
    for (const Move move : moves)
      Mix(survey_.encoding, state.PolicyIndex(move));
  }

  const Game& game_;
  Random random_{1};
  std::vector<Move> room_;
  std::vector<PointBits> points_;
  std::vector<float> globals_;
  Survey survey_;
  int moves_ = 0;
  int decisions_ = 0;
  int64_t choices_ = 0;
};

}  // namespace

Survey SurveyGame(const Game& game) { return Surveyor(game).Run(); }

}  // namespace spar
