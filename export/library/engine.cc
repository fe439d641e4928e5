#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "export/library/boundary.h"
#include "export/library/model.h"
#include "export/library/position.h"
#include "export/library/report.h"
#include "search/expectimax.h"
#include "search/leaf_batch.h"
#include "search/searcher.h"

namespace spar::exports::capi {

// What the bare network makes of positions. For one thread.
class RawEvaluator {
 public:
  RawEvaluator(std::shared_ptr<const Game> game, const net::Network& network)
      : game_(std::move(game)),
        batch_(game_, network),
        room_(game_->max_legal_moves()) {
    batch_.WantOwnership();
    if (search::HasDice(*game_)) plays_.emplace(game_, network);
  }

  // Fills in one empty report for each position.
  absl::Status Evaluate(std::span<const spar_position* const> positions,
                        std::span<Report> reports) {
    for (size_t first = 0; first < positions.size();
         first += kPositionsAtOnce) {
      const size_t end = std::min(first + kPositionsAtOnce, positions.size());
      std::vector<int> slots;
      for (size_t i = first; i < end; ++i)
        slots.push_back(Queue(*positions[i]->state));
      SPAR_RETURN_IF_ERROR(batch_.Evaluate());
      for (size_t i = first; i < end; ++i) {
        SPAR_RETURN_IF_ERROR(
            Read(*positions[i]->state, slots[i - first], reports[i]));
      }
    }
    return absl::OkStatus();
  }

 private:
  // Larger batches are no faster, and would only take memory.
  static constexpr size_t kPositionsAtOnce = 64;

  // Takes logits in the place of priors, and puts the likeliest first.
  static void SortAndNormalise(std::span<spar_choice> choices) {
    std::ranges::stable_sort(choices, std::greater(), &spar_choice::prior);
    const float highest = choices.front().prior;
    float total = 0;
    for (spar_choice& choice : choices)
      total += choice.prior = std::exp(choice.prior - highest);
    for (spar_choice& choice : choices) choice.prior /= total;
  }

  // Returns the slot that Read takes.
  int Queue(const State& state) {
    if (state.turn() == Turn::kOver || ScoresPlays(state)) return 0;
    return batch_.Add(state, /*symmetry=*/0);
  }

  absl::Status Read(const State& state, int slot, Report& report) {
    if (state.turn() == Turn::kOver) {
      ReadResult(state, report);
    } else if (ScoresPlays(state)) {
      SPAR_ASSIGN_OR_RETURN(const auto moves, plays_->Rank(state, {.ply = 0}));
      report = ReportOf(*game_, moves);
    } else {
      ReadPolicy(state, slot, report);
    }
    return absl::OkStatus();
  }

  void ReadPolicy(const State& state, int slot, Report& report) {
    if (state.turn() != Turn::kChance) {
      for (const Move move : state.LegalMoves(room_))
        report.choices.emplace_back().move = move;
    }
    report.value = ViewersValue(*game_, state, batch_.outcome(slot));
    for (spar_choice& choice : report.choices) {
      choice.prior = batch_.logit(slot, state.PolicyIndex(choice.move));
      choice.value = report.value;
    }
    if (!report.choices.empty()) SortAndNormalise(report.choices);
    if (!game_->encoding().has_ownership) return;
    for (int point = 0; point < game_->encoding().points(); ++point)
      report.ownership.push_back(batch_.ownership(slot, point));
  }

  void ReadResult(const State& state, Report& report) const {
    report.value = ViewersValue(*game_, state, state.Result());
    if (!game_->encoding().has_ownership) return;
    std::vector<int8_t> owners(game_->encoding().points());
    state.Ownership(owners);
    report.ownership.assign(owners.begin(), owners.end());
  }

  // A network with no policy scores the position after each play.
  bool ScoresPlays(const State& state) const {
    return plays_.has_value() && state.turn() != Turn::kChance;
  }

  std::shared_ptr<const Game> game_;
  search::LeafBatch batch_;
  std::optional<search::Expectimax> plays_;
  std::vector<Move> room_;
};

}  // namespace spar::exports::capi

struct spar_stop {
  std::stop_source source;
};

struct spar_engine {
  std::shared_ptr<const spar::Game> game;
  std::shared_ptr<const spar::net::Network> network;
  spar::search::SearchOptions options;
  // Each is made when it is needed, and put here only by a call that succeeds,
  // so that nothing half done outlasts an error.
  std::unique_ptr<spar::exports::capi::RawEvaluator> evaluator;
  std::unique_ptr<spar::search::Searcher> searcher;
  spar::exports::capi::History root;  // Of the searcher, if there is one.
  std::vector<spar::exports::capi::Report> reports;
};

namespace spar::exports::capi {
namespace {

constexpr int kMaxThreads = 1024;
constexpr int kDefaultTreeMegabytes = 1024;
constexpr int kMaxTreeMegabytes = 16'384;  // A tree's indices have 31 bits.

absl::Status CheckRange(std::string_view field, int value, int most) {
  if (value >= 0 && value <= most) return absl::OkStatus();
  return Refusal(
      SPAR_BAD_ARGUMENT,
      absl::StrCat(field, " is ", value, "; it must be from 0 to ", most));
}

absl::StatusOr<search::SearchOptions> OptionsOf(
    const spar_engine_options* given) {
  spar_engine_options options = {};
  SPAR_RETURN_IF_ERROR(ReadSized(given, options, "spar_engine_options"));
  SPAR_RETURN_IF_ERROR(CheckRange("threads", options.threads, kMaxThreads));
  SPAR_RETURN_IF_ERROR(
      CheckRange("tree_megabytes", options.tree_megabytes, kMaxTreeMegabytes));
  if (options.tree_megabytes == 0)
    options.tree_megabytes = kDefaultTreeMegabytes;
  return search::SearchOptions{
      .threads = std::max(options.threads, 1),
      .puct = {.max_tree_bytes = static_cast<size_t>(options.tree_megabytes)
                                 << 20},
      .seed = options.seed};
}

absl::StatusOr<search::SearchLimits> LimitsOf(const spar_limits* given,
                                              const Game& game) {
  spar_limits limits = {};
  SPAR_RETURN_IF_ERROR(ReadSized(given, limits, "spar_limits"));
  SPAR_RETURN_IF_ERROR(CheckRange("visits", limits.visits, INT32_MAX));
  SPAR_RETURN_IF_ERROR(
      CheckRange("plies", limits.plies, search::SearchLimits::kMaxPly));
  if (std::isnan(limits.seconds) || limits.seconds < 0) {
    return Refusal(
        SPAR_BAD_ARGUMENT,
        absl::StrCat("seconds is ", limits.seconds, "; it must be 0 or more"));
  }
  if (limits.plies > 0 && !search::HasDice(game)) {
    return Refusal(SPAR_BAD_ARGUMENT,
                   absl::StrCat("plies counts rolls of the dice; for ",
                                game.name(), " give visits or seconds"));
  }
  search::SearchLimits result;
  if (limits.plies > 0) result.ply = limits.plies;
  if (limits.seconds > 0) result.time = absl::Seconds(limits.seconds);
  if (limits.stop != nullptr) result.stop = limits.stop->source.get_token();
  if (limits.visits > 0) {
    result.visits = std::min(limits.visits, search::SearchLimits::kEndless);
  } else if (limits.plies > 0 || limits.seconds > 0 || limits.stop != nullptr) {
    result.visits = search::SearchLimits::kEndless;
  }
  return result;
}

absl::Status CheckGame(const spar_engine& engine,
                       const spar_position* position) {
  SPAR_REFUSE_NULL(position);
  if (position->game == engine.game ||
      position->game->name() == engine.game->name())
    return absl::OkStatus();
  return Refusal(SPAR_WRONG_GAME,
                 absl::StrCat("the position is one of ", position->game->name(),
                              ", but the engine plays ", engine.game->name()));
}

absl::Status Evaluate(spar_engine& engine,
                      std::span<const spar_position* const> positions,
                      std::span<const spar_report*> reports) {
  for (size_t i = 0; i < positions.size(); ++i) {
    absl::Status status = CheckGame(engine, positions[i]);
    // A network with a policy has seen only positions with a player to move.
    if (status.ok() && positions[i]->state->turn() == Turn::kChance &&
        !search::HasDice(*engine.game))
      status = Refusal(SPAR_WRONG_TURN, "the dice must be rolled first");
    if (!status.ok()) return Placed(absl::StrCat("positions[", i, "]"), status);
  }
  std::unique_ptr<RawEvaluator> evaluator = std::move(engine.evaluator);
  if (evaluator == nullptr)
    evaluator = std::make_unique<RawEvaluator>(engine.game, *engine.network);
  engine.reports.assign(positions.size(), {});
  SPAR_RETURN_IF_ERROR(evaluator->Evaluate(positions, engine.reports));
  engine.evaluator = std::move(evaluator);
  for (size_t i = 0; i < positions.size(); ++i)
    reports[i] = engine.reports[i].Publish(*positions[i]->state);
  return absl::OkStatus();
}

bool Continues(const History& later, const History& earlier) {
  return later.start == earlier.start &&
         std::ranges::mismatch(earlier.moves, later.moves).in1 ==
             earlier.moves.end();
}

absl::StatusOr<const spar_report*> Search(spar_engine& engine,
                                          const spar_position* position,
                                          const spar_limits* given) {
  SPAR_RETURN_IF_ERROR(CheckGame(engine, position));
  SPAR_ASSIGN_OR_RETURN(const search::SearchLimits limits,
                        LimitsOf(given, *engine.game));
  if (position->state->turn() == Turn::kOver)
    return Refusal(SPAR_WRONG_TURN, "the game is over");
  if (position->state->turn() == Turn::kChance)
    return Refusal(SPAR_WRONG_TURN, "the dice must be rolled first");
  std::unique_ptr<search::Searcher> searcher = std::move(engine.searcher);
  const History& history = position->history;
  const bool keeps_tree =
      searcher != nullptr && Continues(history, engine.root);
  if (searcher == nullptr) {
    searcher = std::make_unique<search::Searcher>(engine.game, *engine.network,
                                                  engine.options);
  }
  searcher->Start(limits);
  if (keeps_tree) {
    for (const Move move :
         std::span(history.moves).subspan(engine.root.moves.size()))
      searcher->Advance(move);
  } else {
    searcher->Reset(*position->state);
  }
  SPAR_RETURN_IF_ERROR(searcher->Run());
  const std::vector<search::RootMove> moves = searcher->Moves();
  engine.reports = {ReportOf(*engine.game, moves)};
  for (const search::RootMove::Step& step : moves.front().line)
    engine.reports.front().line.push_back(step.move);
  engine.root = history;
  engine.searcher = std::move(searcher);
  return engine.reports.front().Publish(*position->state);
}

}  // namespace
}  // namespace spar::exports::capi

using spar::exports::capi::Guarded;

spar_status spar_engine_new(const spar_model* model,
                            const spar_engine_options* options,
                            spar_engine** engine) {
  return Guarded([&]() -> absl::Status {
    SPAR_REFUSE_NULL(engine);
    *engine = nullptr;
    SPAR_REFUSE_NULL(model);
    SPAR_ASSIGN_OR_RETURN(const auto full,
                          spar::exports::capi::OptionsOf(options));
    *engine =
        new spar_engine{model->game, model->network, full, {}, {}, {}, {}};
    return absl::OkStatus();
  });
}

void spar_engine_free(spar_engine* engine) { delete engine; }

spar_status spar_evaluate(spar_engine* engine,
                          const spar_position* const* positions, size_t count,
                          const spar_report** reports) {
  return Guarded([&] {
    if (reports != nullptr) std::fill_n(reports, count, nullptr);
    SPAR_REFUSE_NULL(engine);
    if (count == 0) return absl::OkStatus();
    SPAR_REFUSE_NULL(reports);
    SPAR_REFUSE_NULL(positions);
    return spar::exports::capi::Evaluate(*engine, {positions, count},
                                         {reports, count});
  });
}

spar_status spar_search(spar_engine* engine, const spar_position* position,
                        const spar_limits* limits, const spar_report** report) {
  return Guarded([&]() -> absl::Status {
    SPAR_REFUSE_NULL(report);
    *report = nullptr;
    SPAR_REFUSE_NULL(engine);
    SPAR_ASSIGN_OR_RETURN(
        *report, spar::exports::capi::Search(*engine, position, limits));
    return absl::OkStatus();
  });
}

spar_status spar_stop_new(spar_stop** stop) {
  return Guarded([&] {
    SPAR_REFUSE_NULL(stop);
    *stop = nullptr;
    *stop = new spar_stop;
    return absl::OkStatus();
  });
}

void spar_stop_request(spar_stop* stop) {
  if (stop != nullptr) stop->source.request_stop();
}

void spar_stop_free(spar_stop* stop) { delete stop; }
