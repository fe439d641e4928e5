#ifndef SPAR_GAMES_GO_RULES_H_
#define SPAR_GAMES_GO_RULES_H_

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "games/game.h"

namespace spar::go {

inline constexpr int kMinSize = 2;
inline constexpr int kMaxSize = 19;

enum class Colour : uint8_t { kBlack, kWhite };

constexpr Colour Opponent(Colour colour) {
  return colour == Colour::kBlack ? Colour::kWhite : Colour::kBlack;
}

// In a score or an ownership.
constexpr int8_t SignOf(Colour colour) {
  return colour == Colour::kBlack ? 1 : -1;
}

enum class Scoring : uint8_t { kArea, kTerritory };

// What a move may not bring back: any earlier arrangement of the stones, one
// with the same side to move, or just the one before the last move.
enum class Ko : uint8_t { kPositional, kSituational, kSimple };

// Where handicap stones go: on GTP's points, on those of Cheshire's book, or
// wherever Black plays them.
enum class Placement : uint8_t { kFixed, kBook, kFree };

// In the order of their enumerations.
inline constexpr auto kScoringNames =
    std::to_array<std::string_view>({"area", "territory"});
inline constexpr auto kKoNames =
    std::to_array<std::string_view>({"positional", "situational", "simple"});
inline constexpr auto kPlacementNames =
    std::to_array<std::string_view>({"fixed", "book", "free"});

inline constexpr float kMaxKomi = kMaxSize * kMaxSize;

// A Move is a point's number, counted by rows from the top left, or `pass()`.
struct Rules {
  int size = 9;
  float komi = 7;
  Scoring scoring = Scoring::kArea;
  Ko ko = Ko::kPositional;
  bool suicide = false;  // Of two or more stones.
  int handicap = 0;      // Or from 2 to MaxHandicap.
  Placement placement = Placement::kFixed;

  bool operator==(const Rules&) const = default;

  int points() const { return size * size; }
  Move pass() const { return points(); }
  // A game that gets this long is counted as it stands.
  int max_length() const { return 4 * points(); }
};

// 7 on odd sizes, where it allows draws, and 7.5 on even ones.
float DefaultKomi(int size);

// Reads a game's name, such as "go9" or "go11,komi=0.5,handicap=2".
absl::StatusOr<Rules> ParseRules(std::string_view name);
std::string FormatRules(const Rules& rules);

// On fixed points it is 9, but 4 on 7 lines and on even sizes, and 0 below 7.
int MaxHandicap(int size, Placement placement);

// The points of the rules' handicap, which must not be free.
std::vector<Move> HandicapPoints(const Rules& rules);

// The points that White gets for a handicap of N stones under area scoring.
enum class HandicapBonus : uint8_t { kNone, kAllButOne, kAll };

// Fewer than two stones are no handicap.
int BonusPoints(HandicapBonus bonus, int stones);

// Rules that go by a name.
struct RuleSet {
  std::string_view names;  // In GTP, with spaces between them.
  // As SGF's RU is written, and the beginnings of the names by which it is
  // read. Both are empty if SGF has no name for these rules.
  std::string_view sgf_name = {};
  std::string_view sgf_prefixes = {};
  Scoring scoring = Scoring::kArea;
  Ko ko = Ko::kPositional;
  bool suicide = false;
  HandicapBonus bonus = HandicapBonus::kNone;
  bool friendly_pass = true;  // Dead stones are lifted by agreement.
  // Servers that write `sgf_name` differ on long cycles, so a game that needs
  // simple ko gets it.
  bool ko_open = false;
};

// "Chinese" is two rule sets. KataGo's GTP extension means simple ko by it,
// while KGS and OGS, and so the records that they write, mean superko.
inline constexpr auto kRuleSets = std::to_array<RuleSet>({
    {.names = "chinese", .ko = Ko::kSimple, .bonus = HandicapBonus::kAll},
    {.names = "chinese-kgs chinese-ogs",
     .sgf_name = "Chinese",
     .sgf_prefixes = "chin cn 中国 中國",
     .bonus = HandicapBonus::kAll,
     .ko_open = true},
    {.names = "japanese korean",
     .sgf_name = "Japanese",
     .sgf_prefixes = "jap jp kor kr 日本 韩国 한국",
     .scoring = Scoring::kTerritory,
     .ko = Ko::kSimple},
    {.names = "aga bga french",
     .sgf_name = "AGA",
     .sgf_prefixes = "aga bga french",
     .ko = Ko::kSituational,
     .bonus = HandicapBonus::kAllButOne},
    {.names = "tromp-taylor",
     .sgf_name = "Tromp-Taylor",
     .sgf_prefixes = "tromp tt",
     .suicide = true,
     .friendly_pass = false},
    {.names = "new-zealand nz",
     .sgf_name = "NZ",
     .sgf_prefixes = "nz new",
     .ko = Ko::kSituational,
     .suicide = true},
    {.names = "goe ing",
     .sgf_name = "GOE",
     .sgf_prefixes = "goe ing 应氏",
     .suicide = true,
     .ko_open = true},
});

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_RULES_H_
