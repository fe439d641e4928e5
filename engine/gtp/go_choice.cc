#include "engine/gtp/go_choice.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "base/status.h"
#include "games/go/scoring/count.h"

namespace spar::engine {
namespace {

using Lifting = GoReferee::Lifting;

// Chances of winning.
constexpr float kNoChance = 0.02F;
constexpr float kSomeChance = 0.1F;

// Ownerships.
constexpr float kSure = 0.7F;
constexpr float kLikely = 0.4F;

float ChanceOfBestMove(const search::Searcher& search) {
  return search.Moves().front().outcome.chances[0];
}

// How a game would end here, as the side to move sees it.
class Ending {
 public:
  Ending(const search::Searcher& search, const GoReferee& referee,
         go::Verdict verdict)
      : search_(search),
        position_(static_cast<const go::Position&>(search.state())),
        referee_(referee),
        verdict_(std::move(verdict)),
        board_(go::BoardOf(position_)),
        side_(search::SignOf(position_.turn())),
        lead_(side_ * verdict_.count.score),
        early_(IsEarly()),
        wide_open_(early_ || IsInDoubt()) {
    if (referee.by_territory == nullptr) return;
    territory_lead_ =
        side_ * go::CountWithout(*referee.by_territory, verdict_.dead).score;
  }

  // Nothing if the search's move will do.
  std::optional<Shortlist> Review() const {
    const Move best = search_.BestMove();
    const Move pass = position_.rules().pass();
    if (referee_.lifting == Lifting::kDisputed && DeadEnemies().any())
      return OrPass({.moves = StonesWhere([](Move) { return true; })});
    if (best == pass ? TakesStrictWin() : IsWorthPlaying(best))
      return std::nullopt;

    Shortlist unfinished = {
        .moves = StonesWhere([&](Move point) { return IsUnfinished(point); })};
    if (!wide_open_ && WinsWithTheDeadLifted() && !MustCapture())
      unfinished.winning_pass = pass;
    if (!unfinished.moves.empty() || !MustCapture())
      return OrPass(std::move(unfinished));
    if (territory_lead_.value_or(0) <= 0 && best != pass) return std::nullopt;
    return OrPass({.moves = AffordableCaptures()});
  }

 private:
  float Owner(Move point) const { return side_ * verdict_.count.owners[point]; }
  float Expected(Move point) const { return side_ * verdict_.ownership[point]; }

  // Whether it is too soon to believe any count: on a sparse board, or on one
  // that is mostly empty and still said to be nearly all the opponent's.
  bool IsEarly() const {
    const int points = position_.rules().points();
    return go::IsSparse(position_) ||
           (lead_ < 0 && 2 * board_.empty().count() > points &&
            4 * std::ranges::count(verdict_.count.owners, side_) < points);
  }

  // Whether more points are in doubt than a few dame would explain.
  bool IsInDoubt() const {
    int doubtful = 0;
    for (Move point = 0; point < position_.rules().pass(); ++point) {
      if (Owner(point) != Expected(point) &&
          Owner(point) * Expected(point) < kLikely)
        ++doubtful;
    }
    return doubtful > position_.rules().size;
  }

  // Where both counts are possible, the komi tells which is likelier.
  bool IsAreaLikelier() const {
    const float komi = position_.rules().komi;
    return position_.rules().scoring == go::Scoring::kArea &&
           (!territory_lead_ || komi == 7 || komi == 7.5F);
  }

  bool WinsWithTheDeadLifted() const {
    return (IsAreaLikelier() ? lead_ : territory_lead_.value_or(lead_)) > 0;
  }

  // Whether a referee who lifts nothing would find a worse result.
  bool MustCapture() const {
    const float strict = side_ * position_.Score();
    return referee_.lifting != Lifting::kAlways &&
           (lead_ > 0 ? strict <= 0 : lead_ == 0 && strict < 0);
  }

  // A pass that wins as the board stands, where nothing is lifted. It must not
  // stake a game that is going well on that.
  bool TakesStrictWin() const {
    const float owned =
        std::reduce(verdict_.ownership.begin(), verdict_.ownership.end());
    return referee_.lifting == Lifting::kNever && position_.ExactResult() &&
           (lead_ > 0 || side_ * (owned - position_.Compensation()) <= 0);
  }

  // Once the opponent has passed, a pass ends the game, so it needs no defence.
  bool IsWorthPlaying(Move point) const {
    if (Owner(point) < 0 && !WinsWithTheDeadLifted() &&
        ChanceOfBestMove(search_) > kSomeChance)
      return true;
    if (position_.passes() > 0) return IsUnfinished(point);
    if (wide_open_ || Owner(point) == 0) return true;
    for (Move other = 0; other < position_.rules().pass(); ++other) {
      if (Owner(other) == Owner(point) &&
          Owner(other) * Expected(other) < kSure)
        return true;
    }
    return false;
  }

  bool IsUnfinished(Move point) const {
    const int cell = board_.CellOf(static_cast<int>(point));
    go::Board<6> after = board_;
    after.Play(position_.mover(), cell);
    const bool captures = (after.empty() - board_.empty()).any();
    if (!captures &&
        after.Liberties(after.Chain(position_.mover(), cell)).count() < 2)
      return false;
    if (!wide_open_) return Owner(point) == 0 && !IsBesideSeki(cell);
    if (Owner(point) > 0 && !CanAfford(1)) return false;
    return early_ || Owner(point) * Expected(point) < kSure;
  }

  bool IsBesideSeki(int cell) const {
    return board_.Beside(board_.CellsOf(verdict_.count.seki)).Has(cell);
  }

  // Whether so many stones in its own territory keep any win by territory.
  bool CanAfford(int stones) const {
    const float lead = territory_lead_.value_or(0);
    return lead <= 0 || lead > static_cast<float>(stones);
  }

  // Or any stone, to wait for a ko that bars them.
  std::vector<Move> AffordableCaptures() const {
    const go::Bitboard<6> liberties = board_.Liberties(DeadEnemies());
    std::vector<Move> moves = StonesWhere([&](Move point) {
      return liberties.Has(board_.CellOf(static_cast<int>(point)));
    });
    const int cost = liberties.count() + (moves.empty() ? 1 : 0);
    if (liberties.none() || (!CanAfford(cost) && !IsAreaLikelier())) return {};
    return moves.empty() ? StonesWhere([](Move) { return true; }) : moves;
  }

  go::Bitboard<6> DeadEnemies() const {
    return board_.CellsOf(verdict_.dead) - board_.stones(position_.mover());
  }

  // Neither a pass, nor a stone in one of the mover's own eyes.
  std::vector<Move> StonesWhere(absl::FunctionRef<bool(Move)> test) const {
    std::vector<Move> moves(position_.rules().points() + 1);
    moves.resize(position_.PlausibleMoves(moves).size());
    std::erase_if(moves, [&](Move move) {
      return move == position_.rules().pass() || !test(move);
    });
    return moves;
  }

  Shortlist OrPass(Shortlist list) const {
    if (list.moves.empty()) list.moves = {position_.rules().pass()};
    return list;
  }

  const search::Searcher& search_;
  const go::Position& position_;
  GoReferee referee_;
  go::Verdict verdict_;
  go::Board<6> board_;
  float side_;
  float lead_;  // With the dead lifted, as is the next.
  std::optional<float> territory_lead_;
  bool early_;
  bool wide_open_;
};

// Whether the search's move is right whatever the board holds. Where its stones
// are free it may capture as it likes, but it would fill its own eyes rather
// than answer a pass with a pass that loses.
bool NeedsNoReview(const search::Searcher& search, const GoReferee& referee) {
  const auto& position = static_cast<const go::Position&>(search.state());
  const go::Rules& rules = position.rules();
  if (!position.IsLegal(rules.pass())) return true;
  if (search.BestMove() == rules.pass()) return false;
  const bool may_capture =
      referee.lifting != Lifting::kAlways && referee.by_territory == nullptr;
  if (position.passes() > 0)
    return may_capture && ChanceOfBestMove(search) > kNoChance;
  return may_capture || go::IsSparse(position);
}

// Nothing if the game is counted as the search expects.
std::optional<GoReferee> RefereeOfMatch(const go::Position& position,
                                        bool adjudicated, bool disputed) {
  if (disputed) return GoReferee{Lifting::kDisputed};
  if (position.stones_cost()) return GoReferee{Lifting::kAlways, &position};
  if (adjudicated) return GoReferee{Lifting::kPerhaps};
  return std::nullopt;
}

}  // namespace

absl::StatusOr<Shortlist> ReviewGoMove(const search::Searcher& search,
                                       const GoReferee& referee,
                                       StoneJudge& judge,
                                       absl::FunctionRef<bool()> go_on) {
  Shortlist unchanged = {.moves = {search.BestMove()}};
  if (NeedsNoReview(search, referee)) return unchanged;
  const auto& position = static_cast<const go::Position&>(search.state());
  SPAR_ASSIGN_OR_RETURN(go::Verdict verdict, judge.Glance(position));
  Shortlist list =
      Ending(search, referee, std::move(verdict)).Review().value_or(unchanged);
  // A pass may end the game, so it must hold up under the final count's judge.
  const bool may_pass =
      list.winning_pass || list.moves.front() == position.rules().pass();
  if (!may_pass || !go_on()) return list;
  SPAR_ASSIGN_OR_RETURN(verdict, judge.Examine(position, go_on));
  return Ending(search, referee, std::move(verdict))
      .Review()
      .value_or(unchanged);
}

MoveReviewer NewGoReviewer(const std::shared_ptr<const Game>& game,
                           const net::Network& network) {
  return [game, &network, judge = std::shared_ptr<StoneJudge>()](
             const search::Searcher& search, bool adjudicated,
             bool disputed) mutable -> absl::StatusOr<Shortlist> {
    const std::optional<GoReferee> referee =
        RefereeOfMatch(static_cast<const go::Position&>(search.state()),
                       adjudicated, disputed);
    if (!referee) return Shortlist{.moves = {search.BestMove()}};
    if (judge == nullptr) judge = std::make_shared<StoneJudge>(game, network);
    // Between our own players the clean-up mends what a glance gets wrong.
    return ReviewGoMove(search, *referee, *judge,
                        [&] { return adjudicated && search.HasTime(); });
  };
}

}  // namespace spar::engine
