#ifndef SPAR_GAMES_GAME_H_
#define SPAR_GAMES_GAME_H_

#include <array>
#include <bitset>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/encoding.h"
#include "base/random.h"
#include "games/symmetry.h"

namespace spar {

class BoardView;      // In games/board_view.h.
class EndgameTables;  // In games/endgame_tables.h.
class RecordFormat;   // In games/record.h.

// A whole turn (a stone, a multiple capture, a backgammon play) or a roll of
// the dice. Its bits are the game's own business, but they are stored in game
// records and so never change their meaning.
using Move = uint64_t;

enum class Turn : uint8_t { kFirst, kSecond, kChance, kOver };

// Of the two players.
constexpr Turn Other(Turn player) {
  return player == Turn::kFirst ? Turn::kSecond : Turn::kFirst;
}

// How a game ends, or is expected to, for one side.
struct Outcome {
  std::array<float, kMaxOutcomes> chances{};  // In the order of Encoding.
  float score = 0;                            // The lead in points.
};

// Some outcomes, by their places in Outcome::chances.
using OutcomeSet = std::bitset<kMaxOutcomes>;

// The moves of a decision about a doubling cube: the doubler's two, and the two
// answers. State::Play takes any of them at either point, so that a search can
// go straight to each way in which the decision may end.
struct CubeDecision {
  Turn doubler;
  Move no_double;
  Move offer;
  Move take;
  Move drop;
};

// What a sacrifice must come to, once the captures that it forces are over.
enum class Trade : uint8_t { kEven, kGainful };

// A game in progress, with as much of its past as the rules need. Only Clone
// and the functions that deal in text allocate.
class State {
 public:
  virtual ~State() = default;

  virtual std::unique_ptr<State> Clone() const = 0;
  // `other` must come from the same Game.
  virtual void CopyFrom(const State& other) = 0;

  virtual Turn turn() const = 0;
  // The side from which Encode sees the position: the side to move, or at a
  // chance turn the side that rolls.
  virtual Turn viewer() const { return turn(); }

  // Fills the front of `moves`, which holds Game::max_legal_moves(), and
  // returns that part. It is empty only when the game is over.
  virtual std::span<Move> LegalMoves(std::span<Move> moves) const = 0;
  // Accepts any bits.
  virtual bool IsLegal(Move move) const = 0;
  // The probability of a legal move at a chance turn.
  virtual float Chance(Move /*move*/) const { return 1; }
  // The legal moves less those that are almost surely useless, which self-play
  // spends no search on. It is empty only when the game is over.
  virtual std::span<Move> PlausibleMoves(std::span<Move> moves) const {
    return LegalMoves(moves);
  }
  // How an unfinished game, or its round, ends under perfect play, for the
  // first player, where a table or a cheap proof tells. Any score is only that
  // of the proof's line.
  virtual std::optional<Outcome> ExactResult() const { return std::nullopt; }
  // The moves that hold that result, and of those the ones that bring a win
  // nearest or put a loss off longest. None where there is no such result.
  virtual std::span<Move> PerfectMoves(std::span<Move> /*moves*/) const {
    return {};
  }

  // These four are for a game that suits alpha-beta search. Positions with the
  // same hash are the same to the rules, but for what may yet be repeated.
  virtual uint64_t Hash() const { return 0; }
  // Whether the side to move is in the middle of an exchange, and so has few
  // moves, none of which it can put off.
  virtual bool must_capture() const { return false; }
  // Where it need not capture: its sacrifices that make at least such a trade.
  virtual std::span<Move> Shots(Trade /*least*/,
                                std::span<Move> /*moves*/) const {
    return {};
  }
  // Whether the position has occurred before, and repeating it leads to a draw.
  virtual bool repeated() const { return false; }

  // In a game of dice, whether a legal play hits.
  virtual bool Hits(Move /*play*/) const { return false; }
  // Whether the sides can no longer hinder each other, in a game of dice.
  virtual bool racing() const { return false; }
  // What the doubling cube shows, if the game is played with one.
  virtual std::optional<int> stake() const { return std::nullopt; }
  // While a side considers a double, or the other its answer.
  virtual std::optional<CubeDecision> cube_decision() const {
    return std::nullopt;
  }

  // `move` must be legal.
  virtual void Play(Move move) = 0;
  // Reopens a game that a rule has drawn, as people play on where nobody claims
  // the draw. Does nothing to any other.
  virtual void PlayOn() {}
  // Plays a move of a game between people, who may play on where the rules
  // would take them to have agreed on the end.
  virtual void PlayAsRecorded(Move move) { Play(move); }

  // Whether both sides have just passed, where people would agree on the result
  // and not prove it by play. The game may be over, or go on to a clean-up.
  virtual bool stopped() const { return false; }

  // Whether the game is over only because it has reached Game::max_length,
  // which its own rules were meant to keep it within.
  virtual bool cut_short() const { return false; }

  // The result of a finished game, for the first player.
  virtual Outcome Result() const = 0;
  // Whether the game is played in several rounds, as a match of backgammon is.
  virtual bool in_match() const { return false; }
  // The result of the round that the last move ended, if it ended one.
  virtual std::optional<Outcome> RoundResult() const {
    return turn() == Turn::kOver ? std::optional(Result()) : std::nullopt;
  }
  // The viewer's outcomes with which the round can no longer end, as far as the
  // game can tell cheaply. Never all of them.
  virtual OutcomeSet RuledOut() const { return {}; }
  // Who holds each point of a finished game: 1 for the first player, -1 for
  // the second, 0 for neither. Only for encodings that have ownership.
  virtual void Ownership(std::span<int8_t> /*owners*/) const {}

  // Writes the network's inputs, for the viewer.
  virtual void Encode(std::span<PointBits> points,
                      std::span<float> globals) const = 0;
  // Where a legal move stands in the policy, if the encoding has one.
  virtual int PolicyIndex(Move move) const = 0;

  virtual std::string FormatMove(Move move) const = 0;
  // Reads a move, and refuses an illegal one with the reason.
  virtual absl::StatusOr<Move> ParseMove(std::string_view text) const = 0;
  // As Game::ParsePosition reads it. Nothing for a game whose positions are
  // written as the moves that lead to them.
  virtual std::optional<std::string> FormatPosition() const {
    return std::nullopt;
  }
  // The same with the cube and the score, where that leaves them out.
  virtual std::optional<std::string> FormatInFull() const {
    return FormatPosition();
  }
  // The same for a position in which no move has been played, which in such a
  // game is its set-up, if it has one.
  virtual std::string FormatStart() const {
    return FormatPosition().value_or("");
  }
  // The reply to an engine's command, if that is one of the game's own.
  virtual std::optional<std::string> Answer(
      const std::string& /*command*/) const {
    return std::nullopt;
  }
  // The board as lines of text, for people.
  virtual std::string Diagram() const = 0;
  // How the terminal and the page show this game. By default, as its diagram.
  virtual const BoardView& view() const;
};

// That of a finished game, or else any exact one.
inline std::optional<Outcome> KnownResult(const State& state) {
  return state.turn() == Turn::kOver ? state.Result() : state.ExactResult();
}

// Draws the move of a chance turn. `room` is as for State::LegalMoves.
Move RollDice(const State& state, std::span<Move> room, Random& random);

// The earlier games of the same two players in a file, for a format that keeps
// a running score. The players keep their places in it, whoever is first.
struct RunningScore {
  int64_t games = 0;
  std::array<int64_t, 2> points = {};  // That each has won, by place.
  bool swapped = false;  // This game's second player has the first place.
};

// A game to be written down.
struct Transcript {
  std::string first_player;
  std::string second_player;
  std::vector<Move> moves;
  // The side that lost without playing to the end, or kOver if neither did.
  Turn conceded_by = Turn::kOver;
  bool forfeited = false;  // Rather than resigned.
  // The first player's lead, if a judge counted it once the game had stopped.
  std::optional<float> judged_score = std::nullopt;
  // The position before the moves, as Game::ParsePosition reads it. Empty for
  // the game's own start.
  std::string start = {};
  std::string round = {};   // Its place in a match.
  std::string remark = {};  // Any text about the whole game.
  RunningScore running_score = {};
  // The points of the stones that were lifted for `judged_score`, if known.
  std::optional<std::vector<Move>> dead = std::nullopt;
};

// How a game of self-play departs from the usual start, so that the network
// learns to give and take odds.
struct Odds {
  float points = 0;  // More for the second player: in Go, added to the komi.
  int moves = 0;     // That the first player makes before the usual first.

  bool operator==(const Odds&) const = default;
};

// One set of rules. Immutable, and so thread-safe. Its states may outlive it.
// games/module.h says how a game is added.
class Game {
 public:
  virtual ~Game() = default;

  // The name with every option that is not a default: "go9", "go11,komi=0".
  virtual std::string name() const = 0;
  // Games of one family ("go") can play with each other's networks.
  virtual std::string_view family() const = 0;
  // The name of the game that a network for this one is trained on.
  virtual std::string trained_as() const { return name(); }
  // Whether a game is played for points, which are its result's score.
  virtual bool for_points() const { return false; }
  // Whether the family is played on square boards of many sizes, to each of
  // which a network can be adapted.
  virtual bool any_board_size() const { return false; }
  // Whether the players take turns without dice, to win, draw or lose, and its
  // states have a Hash.
  virtual bool suits_alpha_beta() const { return false; }
  // It rises whenever a release may give the same moves another result. A
  // stored game keeps the result that its own version gave it.
  virtual uint32_t count_version() const { return 0; }

  // Spar's tests vouch for its own games. Any other is tried before it is
  // trained.
  virtual absl::Status CheckSound() const { return absl::OkStatus(); }
  // For a game with no config: its changes to the suggested one, as for --set.
  virtual std::vector<std::string> settings() const { return {}; }

  virtual const Encoding& encoding() const = 0;
  // The global input that is a number of points, such as Go's komi.
  virtual std::optional<int> points_input() const { return std::nullopt; }
  // The identity comes first.
  virtual std::span<const Symmetry> symmetries() const = 0;
  virtual int max_legal_moves() const = 0;
  // No game has more moves than this.
  virtual int max_length() const = 0;

  virtual std::unique_ptr<State> Start() const = 0;
  // Refuses odds that the game cannot give, which for most is any at all.
  virtual absl::StatusOr<std::unique_ptr<State>> StartWith(
      const Odds& odds) const;
  // The game whose own start is one that StartWith gave, or null if it is this.
  virtual std::shared_ptr<const Game> GameAtOdds(const State& /*start*/) const {
    return nullptr;
  }
  // Empty text is the usual start.
  virtual absl::StatusOr<std::unique_ptr<State>> ParsePosition(
      std::string_view text) const = 0;
  // A few roughly even first moves, to vary the games of a match.
  virtual std::vector<Move> RandomOpening(Random& random) const = 0;

  // Null for a game that has none.
  virtual EndgameTables* endgame_tables() const { return nullptr; }

  // The number of move sequences of this length, where only having no move ends
  // a game (perft).
  virtual uint64_t CountSequences(const State& state, int depth) const;

  // The expected result: from -1 to 1 where a game is simply won or lost.
  virtual float Value(const Outcome& outcome) const = 0;
  // What search maximises: the value, and perhaps a little for the score.
  virtual float Utility(const Outcome& outcome) const { return Value(outcome); }
  // The same for the round in progress at `root`, where a single win at its
  // stake counts 1. The outcome is that of playing the round out from `leaf`,
  // which matters only with a cube.
  virtual float RoundUtility(const State& /*root*/, const State& /*leaf*/,
                             const Outcome& outcome) const {
    return Utility(outcome);
  }
  // The round's result, for the first player, if `loser` gives it up at
  // `state`: the worst loss that could still have come of it.
  virtual Outcome Conceded(const State& state, Turn loser) const;

  // The game in its usual record format. By default that is the generic SGF of
  // games/formats/sgf_record.h.
  virtual std::string FormatRecord(const Transcript& transcript) const;
  // All else about that format. A game overrides both, or neither.
  virtual const RecordFormat& record_format() const;
};

// The same outcome as the other side sees it.
inline Outcome Opposite(const Outcome& outcome, const Encoding& encoding) {
  Outcome opposite{.score = -outcome.score};
  for (int i = 0; i < encoding.outcomes; ++i) {
    opposite.chances[i] = outcome.chances[encoding.outcomes - 1 - i];
  }
  return opposite;
}

}  // namespace spar

#endif  // SPAR_GAMES_GAME_H_
