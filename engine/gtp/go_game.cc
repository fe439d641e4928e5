#include "engine/gtp/go_game.h"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "games/go/go.h"
#include "games/go/notation.h"
#include "games/go/records/sgf.h"
#include "games/go/records/sgf_reader.h"
#include "games/go/scoring/count.h"
#include "games/record.h"

namespace spar::engine {

GoGame GoGame::Start(const go::Rules& rules) {
  GoGame game = {.rules = rules,
                 .scoring_known = true,
                 .set_up = go::SetUpOf(*go::Position::Start(rules))};
  game.rules.handicap = 0;
  game.rules.placement = go::Placement::kFixed;
  game.mover = game.set_up.mover;
  return game;
}

std::unique_ptr<go::Position> GoGame::Replay() const {
  std::unique_ptr<go::Position> position =
      *go::Position::Start(CountingRules(), set_up);
  for (const auto& [colour, move] : plays) {
    position->Resume(colour);
    position->Play(move);
  }
  return position;
}

std::unique_ptr<go::Position> GoGame::Resumed() const {
  std::unique_ptr<go::Position> position = Replay();
  position->Resume(mover);
  return position;
}

bool GoGame::SomeRulesAllow(Move move) const {
  GoGame loosest = *this;
  loosest.rules.ko = go::Ko::kSimple;
  loosest.rules.suicide = true;
  return loosest.Resumed()->IsLegal(move);
}

bool GoGame::AllRulesAllow(Move move) const {
  GoGame strictest = *this;
  strictest.rules.ko = go::Ko::kPositional;
  strictest.rules.suicide = false;
  return strictest.Resumed()->IsLegal(move);
}

int GoGame::Handicap() const {
  // Later in a game a controller may well leave out a pass.
  constexpr int kTellingPlays = 10;
  if (!set_up.white.empty()) return 0;
  int stones = static_cast<int>(set_up.black.size());
  const auto reply =
      std::ranges::find(plays, go::Colour::kWhite, &Play::colour);
  const auto last = std::ranges::next(reply, kTellingPlays, plays.end());
  if (std::ranges::adjacent_find(reply, last, {}, &Play::colour) == last) {
    for (const Play& play : std::span(plays.begin(), reply))
      stones += play.move != rules.pass() ? 1 : 0;
  }
  return stones >= 2 ? stones : 0;
}

go::Rules GoGame::CountingRules() const {
  go::Rules counting = rules;
  if (rules.scoring == go::Scoring::kArea)
    counting.komi += static_cast<float>(go::BonusPoints(bonus, Handicap()));
  return counting;
}

void GoGame::Add(go::Colour colour, Move move) {
  plays.push_back({colour, move});
  mover = go::Opponent(colour);
}

void GoGame::Clear() {
  set_up = {};
  plays.clear();
  mover = go::Colour::kBlack;
}

namespace {

absl::StatusOr<Record> FirstRecord(const Path& path, const go::Rules& likely) {
  std::optional<absl::StatusOr<Record>> first;
  absl::Status status = ReadRecords(path, {.likely = go::MakeGo(likely)},
                                    [&](absl::StatusOr<Record> record) {
                                      first = std::move(record);
                                      return absl::CancelledError();
                                    });
  if (!first) return status;
  return *std::move(first);
}

// Sets `game` to the stretch's start and plays up to `moves_left` of its moves.
// False if that leaves some out.
bool LoadStretch(const Record& stretch, int& moves_left, GoGame& game) {
  const std::unique_ptr<State> state = stretch.start->Clone();
  const auto& position = static_cast<const go::Position&>(*state);
  game.Clear();
  game.rules = position.rules();
  game.rules.handicap = 0;
  game.set_up = go::SetUpOf(position);
  for (int i = 0; i < std::ssize(stretch.moves); ++i) {
    state->PlayOn();
    if (!std::ranges::binary_search(stretch.implied, i)) {
      game.mover = position.mover();
      if (moves_left-- <= 0) return false;
      game.Add(position.mover(), stretch.moves[i]);
    }
    state->Play(stretch.moves[i]);
  }
  game.mover = position.mover();
  return true;
}

// Takes White's points for the handicap out of the komi and gives them as a
// bonus, so that a controller that names the komi or the rules again changes
// nothing. They stay in the komi if the stones as loaded would not earn them.
void SeparateBonus(const go::HandicapAward& award, GoGame& game) {
  if (!award.bonus) return;
  const float total = game.rules.komi;
  const float komi = total - static_cast<float>(award.points);
  game.bonus = *award.bonus;
  if (game.CountingRules().komi == total + static_cast<float>(award.points)) {
    game.rules.komi = komi;
  } else {
    game.bonus = go::HandicapBonus::kNone;
  }
}

// With a handicap that came as moves in the set-up, where SGF has it.
GoGame WithHandicapSetUp(GoGame game) {
  const int stones = game.Handicap();
  if (stones > go::MaxHandicap(game.rules.size, go::Placement::kFree)) {
    // So many have filled the board, and taken themselves off it.
    game.rules = game.CountingRules();
    game.bonus = go::HandicapBonus::kNone;
    return game;
  }
  auto next = game.plays.begin();
  for (; std::ssize(game.set_up.black) < stones; ++next) {
    if (next->move != game.rules.pass())
      game.set_up.black.push_back(next->move);
  }
  game.plays.erase(game.plays.begin(), next);
  return game;
}

// With the handicap, if the set-up is one.
go::Rules RecordedRules(const GoGame& game) {
  go::Rules rules = game.rules;
  const go::SetUp& set_up = game.set_up;
  if (set_up.black.size() < 2 || !set_up.white.empty()) return rules;
  rules.handicap = static_cast<int>(set_up.black.size());
  rules.placement = go::Placement::kFixed;
  if (rules.handicap > go::MaxHandicap(rules.size, rules.placement) ||
      !std::ranges::is_permutation(set_up.black, go::HandicapPoints(rules)))
    rules.placement = go::Placement::kFree;
  return rules;
}

std::string SetUpText(const GoGame& game, go::Colour first) {
  const auto list = [&](std::span<const Move> points) {
    return absl::StrJoin(points, ",", [&](std::string* text, Move point) {
      *text += go::FormatVertex(game.rules, point);
    });
  };
  return absl::StrCat("black=", list(game.set_up.black),
                      " white=", list(game.set_up.white),
                      " turn=", first == go::Colour::kBlack ? "B" : "W");
}

}  // namespace

absl::StatusOr<GoGame> ReadGoGame(const Path& path, int move_number,
                                  const GoGame& current) {
  SPAR_ASSIGN_OR_RETURN(const Record record, FirstRecord(path, current.rules));
  if (record.game->family() != "go")
    return BadInput(path.string(), ": it is a game of ", record.game->name());

  GoGame game = current;
  int moves_left = move_number - 1;
  for (const Record* stretch : record.Stretches()) {
    if (!LoadStretch(*stretch, moves_left, game)) break;
  }
  SeparateBonus(go::AwardOf(record), game);
  return game;
}

std::string FormatGoGame(const GoGame& played,
                         const std::optional<go::Verdict>& verdict) {
  const GoGame game = WithHandicapSetUp(played);
  go::Colour mover = game.plays.empty() ? game.mover : game.plays[0].colour;
  Transcript transcript;
  if (verdict) {
    transcript.judged_score = verdict->count.score;
    transcript.dead = verdict->dead;
  }
  transcript.start = SetUpText(game, mover);
  for (const auto& [colour, move] : game.plays) {
    if (colour != mover) transcript.moves.push_back(game.rules.pass());
    transcript.moves.push_back(move);
    mover = go::Opponent(colour);
  }
  const bool earned = game.CountingRules().komi != game.rules.komi;
  return go::FormatSgf(RecordedRules(game), transcript,
                       earned ? game.bonus : go::HandicapBonus::kNone);
}

}  // namespace spar::engine
