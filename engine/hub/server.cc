#include "engine/hub/server.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ostream>
#include <span>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/status.h"
#include "engine/hub/notation.h"
#include "engine/process/line_reader.h"
#include "games/draughts/draughts.h"
#include "games/draughts/moves.h"

namespace spar::engine {
namespace {

constexpr size_t kMaxHubLineBytes = 1 << 16;
constexpr size_t kMaxErrorBytes = 300;
constexpr int kMaxVisitsParameter = 1'000'000;

constexpr auto kHubCommands = std::to_array<std::string_view>(
    {"hub", "init", "set-param", "new-game", "pos", "level", "go", "ponder-hit",
     "stop", "ping", "quit"});
constexpr auto kHubLevelArguments = std::to_array<std::string_view>(
    {"depth", "nodes", "move-time", "time", "inc", "moves", "infinite"});

constexpr absl::Duration kInfoInterval = absl::Seconds(1);
constexpr int kFirstDepthShown = 6;

// A move and its reply, and two more that a GUI may have played unasked because
// they were forced.
constexpr int kMaxPliesFollowed = 4;

// A path down the tree. One with no visits leads nowhere.
struct TreePath {
  std::vector<Move> moves = {};
  int visits = 0;
};

// Of the paths from `node`, which stands for `from`, to `to`, the one that
// keeps the most visits.
TreePath FindPath(const search::Tree& tree, const search::Node& node,
                  const HubPosition& from, const HubPosition& to, int plies) {
  if (from == to) return {.visits = node.visits};
  TreePath best;
  if (plies == 0 || from.pieces() < to.pieces()) return best;
  for (const search::Edge& edge : tree.open_edges(node)) {
    const search::Node& child = tree.node(edge.child);
    if (child.visits <= best.visits) continue;
    HubPosition next = from;
    next.Play(edge.move);
    TreePath path = FindPath(tree, child, next, to, plies - 1);
    if (path.visits <= best.visits) continue;
    best = std::move(path);
    best.moves.insert(best.moves.begin(), edge.move);
  }
  return best;
}

// Hub counts in men. The network does not, but this has a like scale. GUIs read
// a score near 100 as a win, with a hundredth off for each ply that it takes.
std::string FormatHubScore(float value, bool proven, size_t plies) {
  const float score =
      proven ? std::round(value) * (100 - (static_cast<float>(plies) / 100))
             : std::atanh(std::clamp(value, -0.9999F, 0.9999F));
  // Adding zero turns -0 into 0.
  return absl::StrFormat("%.2f", (std::round(100 * score) / 100) + 0.0F);
}

}  // namespace

HubServer::HubServer(const std::shared_ptr<const Game>& game,
                     const net::Network& network, HubOptions options,
                     std::ostream& output)
    : rules_(*draughts::RulesOf(*game)),
      options_(std::move(options)),
      output_(output),
      searcher_(game, network, options_.search),
      root_(rules_, rules_.start()),
      position_(root_) {
  searcher_.Reset(root_.state());
}

absl::Status HubServer::Serve(int input) {
  LineReader lines(input, kMaxHubLineBytes + 1);
  const auto undisturbed = [&] { return output_ && !lines.Ready(); };
  while (!quit_ && output_) {
    SPAR_RETURN_IF_ERROR(busy() && !lines.Ready()
                             ? Think(undisturbed)
                             : Obey(lines.Next().value_or("quit")));
  }
  return absl::OkStatus();
}

absl::Status HubServer::Obey(std::string_view line) {
  if (line.size() > kMaxHubLineBytes) {
    Refuse("the line is over 64 KiB long");
    return absl::OkStatus();
  }
  if (std::ranges::count(kHubCommands, HubCommandOf(line)) == 0)
    return absl::OkStatus();
  const absl::StatusOr<HubMessage> message = ParseHubMessage(line);
  absl::Status status = message.ok() ? Dispatch(*message) : message.status();
  if (!absl::IsInvalidArgument(status)) return status;
  Refuse(status.message());
  return absl::OkStatus();
}

// Bad input is kInvalidArgument.
absl::Status HubServer::Dispatch(const HubMessage& message) {
  const std::string& command = message.command;
  if (command == "set-param") return SetParameter(message);
  if (command == "level") return SetLevel(message);
  if (command == "go") return Go(message);
  if (command == "stop") return Stop();

  if (command == "hub") {
    Introduce();
  } else if (command == "init") {
    SPAR_RETURN_IF_ERROR(searcher_.WarmUp());
    Send({"ready"});
  } else if (command == "ping") {
    Send({"pong"});
  } else if (command == "pos") {
    SPAR_ASSIGN_OR_RETURN(position_, HubPosition::Parse(rules_, message));
  } else if (command == "ponder-hit") {
    PonderHit();
  } else if (command == "new-game") {
    SPAR_RETURN_IF_ERROR(Stop());
    searcher_.Reset(root_.state());
  } else if (command == "quit") {
    quit_ = true;
    return Stop();
  }
  return absl::OkStatus();
}

void HubServer::Introduce() {
  const std::string variant(HubVariant(rules_));
  Send({"id", {{"name", "Spar"}, {"version", options_.version}}});
  Send({"param",
        {{"name", "variant"},
         {"value", variant},
         {"type", "enum"},
         {"values", variant}}});
  Send({"param",
        {{"name", "visits"},
         {"value", absl::StrCat(options_.visits.value_or(0))},
         {"type", "int"},
         {"min", "0"},
         {"max", absl::StrCat(kMaxVisitsParameter)}}});
  Send({"wait"});
}

absl::Status HubServer::SetParameter(const HubMessage& message) {
  const std::string_view name = message.Find("name").value_or("");
  const std::string_view value = message.Find("value").value_or("");
  if (name == "variant") {
    if (value == HubVariant(rules_)) return absl::OkStatus();
    return BadInput("this network plays the variant ", HubVariant(rules_),
                    ", not '", value, "'");
  }
  if (name != "visits") return absl::OkStatus();
  int visits = 0;
  if (!absl::SimpleAtoi(value, &visits) || visits < 0 ||
      visits > kMaxVisitsParameter) {
    return BadInput("visits is '", value,
                    "', but must be a whole number from 0 to ",
                    kMaxVisitsParameter);
  }
  options_.visits = visits > 0 ? std::optional(visits) : std::nullopt;
  return absl::OkStatus();
}

absl::Status HubServer::SetLevel(const HubMessage& message) {
  if (std::ranges::none_of(kHubLevelArguments, [&](std::string_view name) {
        return message.Has(name);
      }))
    return absl::OkStatus();
  SPAR_ASSIGN_OR_RETURN(
      level_, ParseHubLevel(message, level_is_used_ ? HubLevel() : *level_));
  level_is_used_ = false;
  return absl::OkStatus();
}

search::SearchLimits HubServer::LimitsFor(Mode mode) const {
  search::SearchLimits limits =
      LimitsOf(level_.value_or(HubLevel()), position_.pieces());
  if (mode == Mode::kAnalyze || (level_ && !level_->limited())) return limits;
  limits.time = std::min(limits.time, options_.time);
  if (options_.visits) {
    limits.visits = std::min(limits.visits, *options_.visits);
  } else if (!level_ && !limits.timed()) {
    limits.visits = search::SearchLimits().visits;
  }
  return limits;
}

absl::Status HubServer::Go(const HubMessage& message) {
  Mode mode = Mode::kThink;
  if (message.Has("ponder")) {
    mode = Mode::kPonder;
  } else if (message.Has("analyze")) {
    mode = Mode::kAnalyze;
  } else if (!message.Has("think")) {
    return BadInput("go needs think, ponder or analyze");
  }
  SPAR_RETURN_IF_ERROR(Stop());
  level_is_used_ = true;
  if (position_.state().turn() == Turn::kOver) {
    Refuse("the side to move has no move");
    Send({"done"});
    return absl::OkStatus();
  }
  const search::SearchLimits limits = LimitsFor(mode);
  const absl::Time now = options_.search.now();
  task_ = {.mode = mode, .limits = limits, .start = now, .last_info = now};
  searcher_.Start(mode == Mode::kPonder
                      ? search::SearchLimits{.visits = limits.visits,
                                             .value_matters = false}
                      : limits);
  MoveRootToPosition();
  if (mode == Mode::kAnalyze) SkipForcedMoves();
  task_->visits_kept = visits();
  return absl::OkStatus();
}

// If the position lies a few plies into the tree, the visits below it are kept.
void HubServer::MoveRootToPosition() {
  const search::Tree& tree = searcher_.tree();
  const TreePath path =
      FindPath(tree, tree.root(), root_, position_, kMaxPliesFollowed);
  for (const Move move : path.moves) searcher_.Advance(move);
  root_ = position_;
  if (path.visits == 0) searcher_.MoveTo(root_.state());
}

// A lone legal move ends a search at once. This goes on to the first choice
// that follows, to learn what the position is worth.
void HubServer::SkipForcedMoves() {
  draughts::MoveBuffer room;
  while (root_.state().LegalMoves(room).size() == 1) {
    HubPosition next = root_;
    next.Play(room.front());
    if (next.state().turn() == Turn::kOver) return;
    root_ = std::move(next);
    searcher_.Advance(task_->forced.emplace_back(room.front()));
  }
}

absl::Status HubServer::Think(absl::FunctionRef<bool()> go_on) {
  if (!busy()) return absl::OkStatus();
  SPAR_RETURN_IF_ERROR(searcher_.Run({.go_on = [&] {
    if (InfoIsDue()) SendInfo();
    return go_on();
  }}));
  if (!searcher_.Done()) return absl::OkStatus();
  const bool endless = task_->limits.visits == search::SearchLimits::kEndless &&
                       !task_->limits.timed();
  task_->resting = task_->mode == Mode::kPonder ||
                   (task_->mode == Mode::kAnalyze && endless);
  if (!task_->resting) return Stop();
  SendInfo();
  return absl::OkStatus();
}

void HubServer::PonderHit() {
  if (!task_ || task_->mode != Mode::kPonder) return;
  task_->mode = Mode::kThink;
  task_->resting = false;
  searcher_.Start(task_->limits);
}

absl::Status HubServer::Stop() {
  if (!task_) return absl::OkStatus();
  // There is no move before the first visit.
  SPAR_RETURN_IF_ERROR(searcher_.Run({.go_on = [] { return false; }}));
  SendInfo();
  const std::vector<Move> line = LineOf(searcher_.Moves().front());
  const auto move = [&](size_t index) {
    return FormatHubMoves(rules_, std::span(line).subspan(index, 1));
  };
  HubMessage done = {"done", {{"move", move(0)}}};
  if (line.size() > 1) done.arguments.emplace_back("ponder", move(1));
  Send(done);
  task_.reset();
  return absl::OkStatus();
}

bool HubServer::InfoIsDue() const {
  if (visits() == task_->visits_kept) return false;
  const int depth = DepthOfVisits(visits());
  return options_.search.now() - task_->last_info >= kInfoInterval ||
         (depth >= kFirstDepthShown &&
          depth > DepthOfVisits(task_->visits_at_last_info));
}

// Only if there is news.
void HubServer::SendInfo() {
  if (std::exchange(task_->visits_at_last_info, visits()) == visits()) return;
  task_->last_info = options_.search.now();
  const double seconds = absl::ToDoubleSeconds(task_->last_info - task_->start);
  const double millions = (visits() - task_->visits_kept) / 1e6;
  const search::RootMove best = searcher_.Moves().front();
  const std::vector<Move> line = LineOf(best);
  const float value =
      task_->forced.size() % 2 == 0 ? best.utility : -best.utility;
  Send({"info",
        {{"depth", absl::StrCat(DepthOfVisits(visits()))},
         {"score", FormatHubScore(value, searcher_.proven(), line.size())},
         {"nodes", absl::StrCat(visits())},
         {"time", absl::StrFormat("%.3f", seconds)},
         {"nps", absl::StrFormat("%.4f", millions / std::max(seconds, 1e-6))},
         {"pv", FormatHubMoves(rules_, line)}}});
}

// From the GUI's position.
std::vector<Move> HubServer::LineOf(const search::RootMove& move) const {
  std::vector<Move> line = task_->forced;
  for (const search::RootMove::Step& step : move.line)
    line.push_back(step.move);
  if (move.guess) line.push_back(*move.guess);
  return line;
}

void HubServer::Send(const HubMessage& message) {
  output_ << FormatHubMessage(message) << '\n' << std::flush;
}

void HubServer::Refuse(std::string_view cause) {
  Send({"error", {{"message", std::string(cause.substr(0, kMaxErrorBytes))}}});
}

}  // namespace spar::engine
