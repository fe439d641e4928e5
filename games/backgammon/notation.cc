#include "games/backgammon/notation.h"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "games/backgammon/plays.h"
#include "games/excerpt.h"

namespace spar::backgammon {
namespace {

// The places where one checker stands during a play.
using Path = std::vector<int>;

constexpr size_t kMaxPlayLength = 100;
constexpr size_t kMostPlaysListed = 4;

constexpr const char* kEnterFirst = "the checkers on the bar must enter first";
constexpr const char* kNotAllHome =
    "no checker may bear off until all are home";

std::string NameOf(int place) {
  if (place == kBar) return "bar";
  return place == kOff ? "off" : absl::StrCat(place);
}

bool HasBlot(const Side& enemy, int place) {
  return place != kOff && place != kBar && enemy[Across(place)] == 1;
}

// Steps that join up are one checker's, which is said to stop only where it
// hits.
std::vector<Path> PathsOf(Side enemy, Move play) {
  auto steps = StepsOf(play);
  std::ranges::sort(steps, std::greater(), &Step::from);
  std::vector<Path> paths;
  for (const Step step : steps) {
    const auto joined = std::ranges::find(
        paths, step.from, [](const Path& path) { return path.back(); });
    if (joined == paths.end()) {
      paths.push_back({step.from, step.to()});
      continue;
    }
    if (!HasBlot(enemy, step.from)) joined->pop_back();
    joined->push_back(step.to());
  }
  return paths;
}

std::optional<int> ParsePlace(std::string_view text) {
  text = absl::StripSuffix(text, "*");
  if (text == "bar" || text == "b") return kBar;
  if (text == "off" || text == "o") return kOff;
  int place = 0;
  if (absl::SimpleAtoi(text, &place) && place >= kOff && place <= kBar)
    return place;
  return std::nullopt;
}

// Adds the paths of "13/10*/9" or "6/off(2)".
bool ParsePaths(std::string_view word, std::vector<Path>& paths) {
  int checkers = 1;
  if (const size_t open = word.find('('); open != std::string_view::npos) {
    std::string_view count = absl::StripSuffix(word.substr(open + 1), "*");
    if (!absl::ConsumeSuffix(&count, ")") ||
        !absl::SimpleAtoi(count, &checkers) || checkers < 1 || checkers > 4) {
      return false;
    }
    word = word.substr(0, open);
  }
  Path path;
  for (const std::string_view name :
       absl::StrSplit(word, absl::ByAnyChar("/-"))) {
    const std::optional<int> place = ParsePlace(name);
    if (!place || (!path.empty() && *place >= path.back())) return false;
    path.push_back(*place);
  }
  paths.insert(paths.end(), checkers, path);
  return path.size() >= 2;
}

// The board after the paths, with hits wherever they stop.
absl::StatusOr<Board> Follow(Board board, std::vector<Path> paths) {
  std::ranges::sort(paths, std::greater());
  for (const Path& path : paths) {
    if (board.own[path.front()]-- == 0)
      return BadInput("there is no checker on ", NameOf(path.front()));
    ++board.own[path.back()];
    for (const int place : std::span(path).subspan(1)) {
      if (place == kOff) continue;
      if (board.enemy[Across(place)] > 1)
        return BadInput("the opponent holds point ", place);
      board.enemy[kBar] += std::exchange(board.enemy[Across(place)], 0);
    }
  }
  return board;
}

std::string ListOf(const Board& board, std::span<const Move> plays) {
  return absl::StrJoin(plays, " or ", [&](std::string* out, Move play) {
    out->append(FormatPlay(board, play));
  });
}

std::string WhyIllegal(const Board& board, const Board& written,
                       std::span<const Move> legal) {
  if (legal.front() == kNoPlay) return "no checker can move";
  if (legal.size() <= kMostPlaysListed)
    return absl::StrCat("the play must be ", ListOf(board, legal));
  if (written.own[kBar] > After(board, legal.front()).own[kBar])
    return kEnterFirst;
  if (written.own[kOff] > board.own[kOff] &&
      Rearmost(written.own) > kHomePoints)
    return kNotAllHome;
  return "it does not use the dice as they can be played";
}

}  // namespace

std::string FormatDice(Dice dice) {
  return absl::StrCat(dice.first, dice.second);
}

absl::StatusOr<Dice> ParseDice(std::string_view text) {
  if (text.size() != 2 || text.find_first_not_of("123456") != text.npos)
    return BadInput("'", Excerpt(text),
                    "' is not a roll; write two dice, as in 31");
  return Dice{text[0] - '0', text[1] - '0'};
}

std::string FormatPlay(const Board& board, Move play) {
  if (play == kNoPlay) return "pass";
  std::map<Path, int, std::greater<>> checkers;
  for (const Path& path : PathsOf(board.enemy, play)) ++checkers[path];
  Side enemy = board.enemy;
  return absl::StrJoin(checkers, " ", [&](std::string* out, const auto& entry) {
    const auto& [path, count] = entry;
    out->append(NameOf(path.front()));
    for (const int place : std::span(path).subspan(1)) {
      absl::StrAppend(out, "/", NameOf(place));
      if (!HasBlot(enemy, place)) continue;
      enemy[Across(place)] = 0;
      out->append("*");
    }
    if (count > 1) absl::StrAppend(out, "(", count, ")");
  });
}

absl::StatusOr<Move> ParsePlay(const Board& board, Dice dice,
                               std::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  if (text.size() > kMaxPlayLength)
    return BadInput("a play has at most ", kMaxPlayLength, " characters");
  if (text.empty()) text = "pass";
  const std::string lower = absl::AsciiStrToLower(text);
  std::vector<Path> paths;
  for (const std::string_view word :
       absl::StrSplit(lower, absl::ByAnyChar(" \t,"), absl::SkipEmpty())) {
    if (lower != "pass" && !ParsePaths(word, paths))
      return BadInput("'", Excerpt(text),
                      "' is not a play; write one like 24/18* 13/11");
  }
  const auto illegal = [&](std::string_view cause) {
    return BadInput(Excerpt(text), " is illegal with ", FormatDice(dice), ": ",
                    cause);
  };
  const absl::StatusOr<Board> written = Follow(board, paths);
  if (!written.ok()) return illegal(written.status().message());

  std::vector<Move> room(kMaxPlays);
  const std::span<const Move> legal = ListPlays(board, dice, room);
  std::vector<Move> fitting;  // But for hits on the way.
  for (const Move play : legal) {
    const Board after = After(board, play);
    if (after == *written) return play;
    if (after.own == written->own &&
        std::equal(after.enemy.begin(), after.enemy.end() - 1,
                   written->enemy.begin(), std::less_equal())) {
      fitting.push_back(play);
    }
  }
  if (fitting.size() == 1) return fitting.front();
  if (fitting.empty()) return illegal(WhyIllegal(board, *written, legal));
  return BadInput(Excerpt(text), " could be ", ListOf(board, fitting),
                  "; write where it hits");
}

std::string WhyCannotGo(const Board& board, int from, int to) {
  if (from == kOff) return "pick a checker first, and then where it goes";
  if (board.own[from] > 0 && from != kBar && board.own[kBar] > 0)
    return kEnterFirst;
  if (to > from) return "a checker moves only towards its home";
  const auto after = Follow(board, {from == to ? Path{from} : Path{from, to}});
  if (!after.ok()) return std::string(after.status().message());
  if (to == kOff && Rearmost(after->own) > kHomePoints) return kNotAllHome;
  if (from == to)
    return absl::StrCat("the dice give the checker on ", NameOf(from),
                        " no move");
  // Whoever points at their own checker may have meant to move that one.
  const bool barred = from == kBar && board.own[to] > 0;
  return absl::StrCat(barred ? absl::StrCat(kEnterFirst, ", and ") : "",
                      "the dice do not allow ", NameOf(from), "/", NameOf(to));
}

std::string FormatSteps(const Board& board, Move play) {
  std::string text;
  Board now = board;
  for (const Step step : StepsOf(play)) {
    const Board next = After(now, WithStep(kNoPlay, 0, step));
    absl::StrAppend(&text, text.empty() ? "" : " ", step.from, "/", step.to(),
                    next.enemy == now.enemy ? "" : "*");
    now = next;
  }
  return text;
}

}  // namespace spar::backgammon
