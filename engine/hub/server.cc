#include "engine/hub/server.h"

#include <algorithm>
#include <array>
#include <ostream>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "engine/hub/notation.h"
#include "engine/players/search_limits.h"
#include "engine/process/line_reader.h"
#include "games/draughts/draughts.h"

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

absl::StatusOr<HubMode> ModeOf(const HubMessage& go) {
  if (go.Has("ponder")) return HubMode::kPonder;
  if (go.Has("analyze")) return HubMode::kAnalyze;
  if (go.Has("think")) return HubMode::kThink;
  return BadInput("go needs think, ponder or analyze");
}

}  // namespace

HubServer::HubServer(const std::shared_ptr<const Game>& game,
                     const net::Network& network, HubOptions options,
                     std::ostream& output)
    : rules_(*draughts::RulesOf(*game)),
      options_(std::move(options)),
      output_(output),
      thinker_(
          HubSearch(game, network, options_.seed),
          [this](const HubMessage& message) { Send(message); }, options_.now),
      position_(rules_, rules_.start()) {}

absl::Status HubServer::Serve(int input) {
  LineReader lines(input, kMaxHubLineBytes + 1);
  while (!quit_ && output_) {
    if (busy() && !lines.Ready()) {
      SPAR_RETURN_IF_ERROR(Step());
    } else {
      SPAR_RETURN_IF_ERROR(Obey(lines.Next().value_or("quit")));
    }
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
  if (command == "stop") return thinker_.Stop();

  if (command == "hub") {
    Introduce();
  } else if (command == "init") {
    Send({"ready"});
  } else if (command == "ping") {
    Send({"pong"});
  } else if (command == "pos") {
    SPAR_ASSIGN_OR_RETURN(position_, HubPosition::Parse(rules_, message));
  } else if (command == "ponder-hit") {
    thinker_.PonderHit();
  } else if (command == "new-game") {
    SPAR_RETURN_IF_ERROR(thinker_.Stop());
    thinker_.Forget();
  } else if (command == "quit") {
    quit_ = true;
    return thinker_.Stop();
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

absl::Status HubServer::Go(const HubMessage& message) {
  SPAR_ASSIGN_OR_RETURN(const HubMode mode, ModeOf(message));
  SPAR_RETURN_IF_ERROR(thinker_.Stop());
  level_is_used_ = true;
  if (position_.state().turn() == Turn::kOver) {
    Refuse("the side to move has no move");
    Send({"done"});
  } else {
    thinker_.Start(position_, mode, Budget(mode));
  }
  return absl::OkStatus();
}

SearchBudget HubServer::Budget(HubMode mode) const {
  SearchBudget budget =
      BudgetOf(level_.value_or(HubLevel()), position_.pieces());
  if (mode == HubMode::kAnalyze || (level_ && !level_->limited()))
    return budget;
  budget.LimitTime(options_.time);
  if (options_.visits) {
    budget.LimitVisits(*options_.visits);
  } else if (!level_ && options_.time == absl::InfiniteDuration()) {
    budget.LimitVisits(SearchLimits().visits);
  }
  return budget;
}

void HubServer::Send(const HubMessage& message) {
  output_ << FormatHubMessage(message) << '\n' << std::flush;
}

void HubServer::Refuse(std::string_view cause) {
  Send({"error", {{"message", std::string(cause.substr(0, kMaxErrorBytes))}}});
}

}  // namespace spar::engine
