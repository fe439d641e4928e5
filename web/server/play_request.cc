#include "web/server/play_request.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "games/registry.h"
#include "web/server/json.h"

namespace spar::web {
namespace {

constexpr absl::Duration kLongestSearch = absl::Seconds(5);
constexpr int64_t kLargestWhole = std::numeric_limits<uint32_t>::max();
constexpr int kLastPlace = 1000;
constexpr size_t kMostSteps = 100;
constexpr size_t kLongestMoveName = 100;

absl::StatusOr<int64_t> Whole(const Json& value, std::string_view name,
                              int64_t most) {
  if (value.is_number_unsigned() &&
      std::cmp_less_equal(value.get<uint64_t>(), most))
    return value.get<int64_t>();
  return BadInput(name, " must be a whole number from 0 to ", most);
}

absl::StatusOr<int64_t> WholeIn(const Json& request, const char* name,
                                int64_t most) {
  return request.contains(name) ? Whole(request[name], name, most) : 0;
}

absl::StatusOr<const Json*> ListIn(const Json& request, const char* name) {
  static const Json kEmpty = Json::array();
  if (!request.contains(name)) return &kEmpty;
  if (!request[name].is_array()) return BadInput(name, " must be a list");
  return &request[name];
}

absl::Status PlayMoves(const Json& request, PlayRequest& play) {
  SPAR_ASSIGN_OR_RETURN(const Json* names, ListIn(request, "moves"));
  engine::GameSession& session = play.session;
  SPAR_RETURN_IF_ERROR(session.Roll());
  for (const Json& name : *names) {
    const auto* text = name.get_ptr<const std::string*>();
    if (text == nullptr || text->size() > kLongestMoveName)
      return BadInput("each of moves must be the name of a move");
    SPAR_RETURN_IF_ERROR(play.CheckOpen());
    SPAR_ASSIGN_OR_RETURN(const Move move, session.state().ParseMove(*text));
    SPAR_RETURN_IF_ERROR(session.Add(move));
    SPAR_RETURN_IF_ERROR(session.Roll());
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<BoardStep>> StepsIn(const Json& request) {
  SPAR_ASSIGN_OR_RETURN(const Json* pairs, ListIn(request, "steps"));
  if (pairs->size() > kMostSteps)
    return BadInput("a move has at most ", kMostSteps, " steps");
  std::vector<BoardStep> steps;
  for (const Json& pair : *pairs) {
    if (!pair.is_array() || pair.size() != 2)
      return BadInput("each of steps must be a pair of places");
    BoardStep& step = steps.emplace_back();
    SPAR_ASSIGN_OR_RETURN(step.from, Whole(pair[0], "a place", kLastPlace));
    SPAR_ASSIGN_OR_RETURN(step.to, Whole(pair[1], "a place", kLastPlace));
  }
  return steps;
}

absl::StatusOr<std::vector<Move>> DeadIn(const Json& request) {
  SPAR_ASSIGN_OR_RETURN(const Json* places, ListIn(request, "dead"));
  std::vector<Move> dead;
  for (const Json& place : *places) {
    SPAR_ASSIGN_OR_RETURN(dead.emplace_back(),
                          Whole(place, "a place", kLastPlace));
  }
  return dead;
}

}  // namespace

std::vector<Strength> StrengthsFor(const Game& game) {
  if (search::HasDice(game)) {
    const auto plies = [](int ply) -> search::SearchLimits {
      return {search::SearchLimits::kEndless, kLongestSearch, ply};
    };
    return {
        {"No search", plies(0)}, {"1 ply", plies(1)}, {"2 plies", plies(2)}};
  }
  // The most that are made in about a second.
  const int most = game.suits_alpha_beta() ? 200'000 : 6400;
  std::vector<Strength> strengths;
  for (const int visits : {1, 16, 100, 800, most}) {
    strengths.push_back(
        {visits == 1 ? "No search" : absl::StrCat(visits, " visits"),
         {.visits = visits, .time = kLongestSearch}});
  }
  return strengths;
}

std::vector<Variant> VariantsOf(const Game& game) {
  std::vector<Variant> variants = game.Start()->view().Variants(game);
  if (variants.empty()) return variants;
  const auto own = std::ranges::find(variants, game.name(), &Variant::game);
  if (own == variants.end()) {
    variants.insert(variants.begin(), {game.name(), game.name()});
  } else {
    std::rotate(variants.begin(), own, own + 1);
  }
  return variants;
}

absl::StatusOr<PlayRequest> PlayRequest::Parse(std::shared_ptr<const Game> game,
                                               std::string_view json) {
  const Json request = Json::parse(json, nullptr, /*allow_exceptions=*/false);
  if (!request.is_object()) return BadInput("the body must be a JSON object");
  if (const std::vector<Variant> variants = VariantsOf(*game);
      !variants.empty()) {
    SPAR_ASSIGN_OR_RETURN(const int variant, WholeIn(request, "variant",
                                                     std::ssize(variants) - 1));
    SPAR_ASSIGN_OR_RETURN(game, MakeGame(variants[variant].game));
  }
  SPAR_ASSIGN_OR_RETURN(const int side, WholeIn(request, "side", 1));
  const Turn person = side == 0 ? Turn::kFirst : Turn::kSecond;
  const auto levels = std::ssize(game->Start()->view().Handicaps(*game));
  SPAR_ASSIGN_OR_RETURN(const int level, WholeIn(request, "handicap", levels));
  SPAR_ASSIGN_OR_RETURN(const uint64_t seed,
                        WholeIn(request, "seed", kLargestWhole));
  SPAR_ASSIGN_OR_RETURN(
      engine::GameSession session,
      engine::GameSession::Begin(
          engine::GameSession::AtHandicap(game, level, person),
          {person, seed, "Human"}));
  PlayRequest play = {std::move(session), seed};

  const std::vector<Strength> strengths = StrengthsFor(*game);
  SPAR_ASSIGN_OR_RETURN(const int strength, WholeIn(request, "strength",
                                                    std::ssize(strengths) - 1));
  play.limits = strengths[strength].limits;
  SPAR_ASSIGN_OR_RETURN(play.network,
                        WholeIn(request, "network", kLargestWhole));
  SPAR_ASSIGN_OR_RETURN(play.steps, StepsIn(request));
  if (request.contains("dead")) {
    SPAR_ASSIGN_OR_RETURN(play.dead, DeadIn(request));
  }
  SPAR_RETURN_IF_ERROR(PlayMoves(request, play));
  if (request.contains("resigned") && request["resigned"] == true)
    play.session.Resign();
  return play;
}

absl::Status PlayRequest::CheckOpen() const {
  return session.over() ? BadInput("the game is over") : absl::OkStatus();
}

}  // namespace spar::web
