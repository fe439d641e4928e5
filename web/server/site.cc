#include "web/server/site.h"

#include <filesystem>
#include <functional>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "games/endgame_tables.h"
#include "games/record.h"
#include "web/server/game_json.h"
#include "web/server/heartbeat.h"
#include "web/server/play_request.h"
#include "web/server/replies.h"
#include "web/server/run_games.h"
#include "web/server/search_queue.h"

namespace spar::web {
namespace {

// The game in its own format, as a download. `name` is ours, not a user's.
Response RecordReply(const engine::GameSession& session,
                     std::string_view name) {
  return {.type = "text/plain; charset=utf-8",
          .body = session.FormatRecord(),
          .file_name = absl::StrCat(
              name, ".", session.game()->record_format().extension())};
}

absl::StatusOr<Json> CountJson(
    const absl::StatusOr<engine::Adjudication>& count) {
  if (!count.ok()) return count.status();
  return Json{{"dead", count->dead}, {"owners", count->owners}};
}

struct Subject {
  std::string name;
  std::string origin;  // Of a model.
  std::shared_ptr<const Game> game;
  std::optional<RunFiles> run;

  // It is the same whenever the same is served again, however that is spelled.
  std::string Id() const {
    std::error_code ignored;
    return absl::StrCat(absl::Hex(std::hash<std::string>()(absl::StrCat(
        std::filesystem::weakly_canonical(name, ignored).string(), "\n", origin,
        "\n", game->name(), "\n", run ? run->id : ""))));
  }
};

class SubjectSite final : public Site {
 public:
  SubjectSite(Subject subject, SearchQueue::Loader load, StatusQuery ask)
      : subject_(std::move(subject)), searches_(std::move(load)) {
    if (subject_.run) watch_.emplace(*subject_.run, std::move(ask));
  }

  absl::StatusOr<Response> Answer(const Request& request) override {
    if (const std::string id = Parameter(request, "site");
        !id.empty() && id != id_)
      return absl::AbortedError("this address now serves " + subject_.name);
    if (request.method == "POST") return AnswerPlayer(request);
    if (request.path == "/api/site") return JsonReply(SiteJson());
    if (request.path == "/api/heartbeat")
      return JsonReply(heartbeat_.Answer(Parameter(request, "page")));
    if (subject_.run && request.path.starts_with("/api/"))
      return AnswerAboutRun(*subject_.run, request);
    return AssetReply(request.path);
  }

  void Close(const Closing& closing) override {
    heartbeat_.Close(
        {{"reopen", closing.reopen},
         {"error", closing.outcome.message()},
         {"run", closing.run ? watch_->ReportEnd(*closing.run).value_or(nullptr)
                             : nullptr}});
  }

 private:
  Json SiteJson() const {
    const Game& game = *subject_.game;
    const std::unique_ptr<State> start = game.Start();
    Json strengths = Json::array();
    for (const Strength& strength : StrengthsFor(game))
      strengths.push_back(strength.name);
    Json variants = Json::array();
    for (const Variant& variant : VariantsOf(game))
      variants.push_back(variant.title);
    return {{"id", id_},
            {"name", subject_.name},
            {"origin", subject_.origin},
            {"game", game.name()},
            {"has_run", subject_.run.has_value()},
            {"for_points", game.for_points()},
            {"has_ownership", game.encoding().has_ownership},
            {"sides", start->view().Sides(*start)},
            {"extension", game.record_format().extension()},
            {"handicaps", start->view().Handicaps(game)},
            {"variants", variants},
            {"strengths", strengths}};
  }

  absl::StatusOr<Response> AnswerAboutRun(const RunFiles& run,
                                          const Request& request) {
    const std::string& path = request.path;
    if (path == "/api/run") return JsonReply(watch_->Report());
    if (path == "/api/networks") return JsonReply(run.ListNetworks());
    if (path == "/api/games/self") return JsonReply(ListSelfPlay(run));
    if (path == "/api/games/gate") return JsonReply(ListGateGames(run));
    if (!path.starts_with("/api/game/")) return AssetReply(path);

    SPAR_ASSIGN_OR_RETURN(const RunGame game,
                          FindGame(run, Parameter(request, "id")));
    if (path == "/api/game/replay") {
      Json replay = EntryOf(game);
      replay.update(ReplayJson(game.line, game.record));
      return JsonReply(replay);
    }
    if (path == "/api/game/record") return RecordReply(game.line, game.id);
    if (path == "/api/game/opinion")
      return JsonReply(AnalyseFrame(game.line, Parameter(request, "frame")));
    return AssetReply(path);
  }

  absl::StatusOr<Json> AnalyseFrame(const engine::GameSession& session,
                                    std::string_view frame) {
    int64_t left = 0;
    std::unique_ptr<State> before;
    Move played = 0;
    if (absl::SimpleAtoi(frame, &left) && left >= 0) {
      session.ForEachPlay([&](size_t /*index*/, const State& state, Move move) {
        if (left-- != 0) return;
        before = state.Clone();
        played = move;
      });
    }
    if (before == nullptr) return BadInput("no move follows frame ", frame);
    return WithBest([&](const SearchQueue::Ready& network) {
      return OpinionJson(session.game(), *before, played, network);
    });
  }

  absl::StatusOr<Response> AnswerPlayer(const Request& request) {
    SPAR_ASSIGN_OR_RETURN(PlayRequest play,
                          PlayRequest::Parse(subject_.game, request.body));
    const std::string& path = request.path;
    if (path == "/api/play/move") return JsonReply(Reply(play));
    if (path == "/api/play/opinion") return JsonReply(Hint(play));
    if (path != "/api/play/state" && path != "/api/play/record")
      return absl::NotFoundError("there is no such request");

    SPAR_ASSIGN_OR_RETURN(Json count, CountIfStopped(play));
    if (path == "/api/play/record") return RecordReply(play.session, "game");
    SPAR_ASSIGN_OR_RETURN(Json state, PlayStateJson(play.session, play.steps));
    state["count"] = std::move(count);
    return JsonReply(state);
  }

  // A Count, or null if there is nothing to count.
  absl::StatusOr<Json> CountIfStopped(PlayRequest& play) {
    engine::GameSession& session = play.session;
    if (!session.needs_count()) return Json();
    if (!play.dead) {
      return WithBest([&](const SearchQueue::Ready& network) {
        return CountJson(session.Count(network));
      });
    }
    absl::StatusOr<engine::Adjudication> count =
        session.CountWithout(*play.dead);
    for (const BoardStep step : play.steps) {
      if (count.ok()) count = session.Dispute(step.to);
    }
    return CountJson(count);
  }

  absl::StatusOr<Json> Reply(const PlayRequest& play) {
    SPAR_RETURN_IF_ERROR(play.CheckOpen());
    const State& state = play.session.state();
    const std::vector<Move>& moves = play.session.transcript().moves;
    return searches_.With(
        play.network,
        [&](const SearchQueue::Ready& network) -> absl::StatusOr<Json> {
          const engine::Opponent opponent = engine::NewOpponent(
              {play.session.game(), network, play.limits},
              {.seed = DeriveSeed(~play.seed, moves.size())});
          SPAR_ASSIGN_OR_RETURN(const auto move, opponent(state, moves));
          return PlayJson(state, move.value());
        });
  }

  absl::StatusOr<Json> Hint(const PlayRequest& play) {
    SPAR_RETURN_IF_ERROR(play.CheckOpen());
    return WithBest([&](const SearchQueue::Ready& network) {
      return OpinionJson(play.session.game(), play.session.state(),
                         std::nullopt, network);
    });
  }

  // Whichever network plays, the best gives hints and tells the dead stones.
  absl::StatusOr<Json> WithBest(SearchQueue::Work work) {
    if (!subject_.run) return searches_.With(0, work);
    SPAR_ASSIGN_OR_RETURN(const int64_t best, subject_.run->BestNetwork());
    return searches_.With(best, work);
  }

  const Subject subject_;
  const std::string id_ = subject_.Id();
  SearchQueue searches_;
  std::optional<RunWatch> watch_;
  Heartbeat heartbeat_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<Site>> RunSite(
    const learner::RunFolder& folder, StatusQuery ask,
    const net::BackendOptions& backend) {
  SPAR_ASSIGN_OR_RETURN(const RunFiles run, RunFiles::Open(folder));
  const auto load =
      [run, backend](int64_t number) -> absl::StatusOr<SearchQueue::Ready> {
    SPAR_ASSIGN_OR_RETURN(const net::Model model, run.LoadNetwork(number));
    OpenEndgameTables(*run.game);
    return net::LoadNetwork(model, model.encoding, backend);
  };
  return std::make_shared<SubjectSite>(
      Subject{folder.dir.string(), "", run.game, run}, load, std::move(ask));
}

absl::StatusOr<std::shared_ptr<Site>> ModelSite(
    std::string name, const net::Model& model, std::shared_ptr<const Game> game,
    const net::BackendOptions& backend) {
  SPAR_ASSIGN_OR_RETURN(SearchQueue::Ready network,
                        net::LoadNetwork(model, game->encoding(), backend));
  OpenEndgameTables(*game);
  return std::make_shared<SubjectSite>(
      Subject{std::move(name), model.origin, std::move(game), std::nullopt},
      [network](int64_t /*number*/) { return network; }, nullptr);
}

}  // namespace spar::web
