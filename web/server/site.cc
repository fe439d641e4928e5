#include "web/server/site.h"

#include <optional>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "web/server/film.h"
#include "web/server/replies.h"
#include "web/server/run_summary.h"
#include "web/server/search_queue.h"
#include "web/server/sitting.h"
#include "web/server/thinking.h"

namespace spar::web {
namespace {

std::string Parameter(const Request& request, const std::string& name) {
  const auto found = request.query.find(name);
  return found == request.query.end() ? "" : found->second;
}

struct Subject {
  std::string name;
  std::string origin;  // Of a model.
  std::shared_ptr<const Game> game;
  std::optional<RunFiles> run;
};

class Site {
 public:
  Site(Subject subject, SearchQueue::Loader load, StatusQuery ask)
      : subject_(std::move(subject)), searches_(std::move(load)) {
    if (subject_.run) watch_.emplace(*subject_.run, std::move(ask));
  }

  absl::StatusOr<Response> Answer(const Request& request) {
    if (request.method == "POST") return AnswerPlayer(request);
    if (request.path == "/api/site") return JsonReply(Introduce());
    if (subject_.run && request.path.starts_with("/api/"))
      return AnswerWatcher(*subject_.run, request);
    return AssetReply(request.path);
  }

 private:
  Json Introduce() const {
    const Game& game = *subject_.game;
    const BoardView& view = BoardView::Of(game);
    Json strengths = Json::array();
    for (const Strength& strength : StrengthsFor(game))
      strengths.push_back(strength.name);
    return {{"name", subject_.name},
            {"origin", subject_.origin},
            {"game", game.name()},
            {"has_run", subject_.run.has_value()},
            {"for_points", game.for_points()},
            {"has_ownership", game.encoding().has_ownership},
            {"sides", view.Sides(game)},
            {"extension", view.extension()},
            {"handicaps", view.Handicaps(game)},
            {"strengths", strengths}};
  }

  absl::StatusOr<Response> AnswerWatcher(const RunFiles& run,
                                         const Request& request) {
    const std::string& path = request.path;
    if (path == "/api/run") return JsonReply(watch_->Report());
    if (path == "/api/networks") return JsonReply(run.ListNetworks());
    if (path == "/api/games/self") return JsonReply(ListSelfPlay(run));
    if (path == "/api/games/gate") return JsonReply(ListGateGames(run));
    if (!path.starts_with("/api/game/")) return AssetReply(path);

    SPAR_ASSIGN_OR_RETURN(const RunGame game,
                          FindGame(run, Parameter(request, "id")));
    if (path == "/api/game/film") return JsonReply(FilmOf(game));
    if (path == "/api/game/record") return RecordReply(game.line, game.id);
    if (path == "/api/game/opinion")
      return JsonReply(Reconsider(game.line, Parameter(request, "frame")));
    return AssetReply(path);
  }

  absl::StatusOr<Json> Reconsider(const GameLine& line,
                                  std::string_view frame) {
    int64_t left = 0;
    std::unique_ptr<State> before;
    Move played = 0;
    if (absl::SimpleAtoi(frame, &left) && left >= 0) {
      line.ForEachPlay([&](size_t /*index*/, const State& state, Move move) {
        if (left-- != 0) return;
        before = state.Clone();
        played = move;
      });
    }
    if (before == nullptr) return BadInput("no move follows frame ", frame);
    return WithBest([&](const SearchQueue::Ready& network) {
      return OpinionOf(line, *before, played, network);
    });
  }

  absl::StatusOr<Response> AnswerPlayer(const Request& request) {
    SPAR_ASSIGN_OR_RETURN(Sitting sitting,
                          Sitting::Parse(subject_.game, request.body));
    const std::string& path = request.path;
    if (path == "/api/play/table") return JsonReply(TableOf(sitting));
    if (path == "/api/play/move") return JsonReply(Reply(sitting));
    if (path == "/api/play/opinion") return JsonReply(Advise(sitting));
    if (path != "/api/play/record")
      return absl::NotFoundError("there is no such request");
    SPAR_RETURN_IF_ERROR(CountIfStopped(sitting.line).status());
    return RecordReply(sitting.line, "game");
  }

  absl::StatusOr<Json> TableOf(Sitting& sitting) {
    SPAR_ASSIGN_OR_RETURN(Json owners, CountIfStopped(sitting.line));
    SPAR_ASSIGN_OR_RETURN(Json table, sitting.Table());
    table["owners"] = std::move(owners);
    return table;
  }

  absl::StatusOr<Json> CountIfStopped(GameLine& line) {
    if (!line.end().stopped()) return Json();
    return WithBest([&line](const SearchQueue::Ready& network) {
      return CountStopped(line, network);
    });
  }

  absl::StatusOr<Json> Reply(const Sitting& sitting) {
    SPAR_RETURN_IF_ERROR(sitting.CheckOpen());
    const GameLine& line = sitting.line;
    const uint64_t seed =
        DeriveSeed(~sitting.seed, line.transcript().moves.size());
    return searches_.With(
        sitting.network,
        [&](const SearchQueue::Ready& network) -> absl::StatusOr<Json> {
          SPAR_ASSIGN_OR_RETURN(
              const Move move, ChooseMove(line, network, sitting.limits, seed));
          return line.Describe(line.end(), move);
        });
  }

  absl::StatusOr<Json> Advise(const Sitting& sitting) {
    SPAR_RETURN_IF_ERROR(sitting.CheckOpen());
    return WithBest([&](const SearchQueue::Ready& network) {
      return OpinionOf(sitting.line, sitting.line.end(), std::nullopt, network);
    });
  }

  // Whichever network plays, the best gives hints and tells the dead stones.
  absl::StatusOr<Json> WithBest(SearchQueue::Work work) {
    if (!subject_.run) return searches_.With(0, work);
    SPAR_ASSIGN_OR_RETURN(const int64_t best, subject_.run->BestNetwork());
    return searches_.With(best, work);
  }

  const Subject subject_;
  SearchQueue searches_;
  std::optional<RunWatch> watch_;
};

Handler HandlerOf(Subject subject, SearchQueue::Loader load, StatusQuery ask) {
  return std::bind_front(
      &Site::Answer, std::make_shared<Site>(std::move(subject), std::move(load),
                                            std::move(ask)));
}

}  // namespace

absl::StatusOr<Handler> RunSite(const learner::RunFolder& folder,
                                StatusQuery ask,
                                const net::BackendOptions& backend) {
  SPAR_ASSIGN_OR_RETURN(const RunFiles run, RunFiles::Open(folder));
  const auto load =
      [run, backend](int64_t number) -> absl::StatusOr<SearchQueue::Ready> {
    SPAR_ASSIGN_OR_RETURN(const net::Model model, run.LoadNetwork(number));
    return net::LoadNetwork(model, model.encoding, backend);
  };
  return HandlerOf({folder.dir.string(), "", run.game, run}, load,
                   std::move(ask));
}

absl::StatusOr<Handler> ModelSite(std::string name, const net::Model& model,
                                  std::shared_ptr<const Game> game,
                                  const net::BackendOptions& backend) {
  SPAR_ASSIGN_OR_RETURN(SearchQueue::Ready network,
                        net::LoadNetwork(model, game->encoding(), backend));
  return HandlerOf(
      {std::move(name), model.origin, std::move(game), std::nullopt},
      [network](int64_t /*number*/) { return network; }, nullptr);
}

}  // namespace spar::web
