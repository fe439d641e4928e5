#include "engine/hub/client.h"

#include <vector>

#include "absl/strings/str_join.h"
#include "base/status_macros.h"
#include "base/steady_now.h"
#include "engine/players/outside_player.h"

namespace spar {

absl::StatusOr<std::unique_ptr<HubClient>> HubClient::Start(
    std::span<const std::string> words, std::string_view variant,
    absl::Duration timeout, std::stop_token stop) {
  SPAR_ASSIGN_OR_RETURN(auto process, ChildProcess::Start(words));
  std::unique_ptr<HubClient> client(
      new HubClient(std::move(process), timeout, std::move(stop)));
  SPAR_RETURN_IF_ERROR(client->Initialise(variant));
  return client;
}

HubClient::~HubClient() { process_->WriteLine("quit").IgnoreError(); }

absl::Status HubClient::Initialise(std::string_view variant) {
  std::vector<HubMessage> setup;
  const auto check_variant = [&](const HubMessage& message) {
    if (message.command == "param" && message.Find("name") == "variant" &&
        message.Find("value") != variant) {
      setup = {{"set-param",
                {{"name", "variant"}, {"value", std::string(variant)}}}};
    }
  };
  const std::vector<HubMessage> greeting = {{"hub"}};
  SPAR_RETURN_IF_ERROR(Ask(greeting, "wait", check_variant).status());
  setup.push_back({"init"});
  return Ask(setup, "ready").status();
}

absl::StatusOr<HubMessage> HubClient::Ask(
    std::span<const HubMessage> commands, std::string_view answer,
    absl::FunctionRef<void(const HubMessage&)> overhear) {
  return AskWithin(timeout_, commands, answer, overhear);
}

absl::StatusOr<HubMessage> HubClient::AskWithin(
    absl::Duration timeout, std::span<const HubMessage> commands,
    std::string_view answer,
    absl::FunctionRef<void(const HubMessage&)> overhear) {
  absl::StatusOr<HubMessage> reply =
      Exchange(timeout, commands, answer, overhear);
  if (reply.ok() && reply->command == answer) return reply;
  // Hub does not say which of them went wrong.
  const std::string names = absl::StrJoin(
      commands, ", ",
      [](std::string* text, const HubMessage& sent) { *text += sent.command; });
  if (!reply.ok()) return NoAnswer(*process_, names, timeout, reply.status());
  return Refusal(names, reply->Find("message").value_or(""));
}

absl::StatusOr<HubMessage> HubClient::Exchange(
    absl::Duration timeout, std::span<const HubMessage> commands,
    std::string_view answer,
    absl::FunctionRef<void(const HubMessage&)> overhear) {
  for (const HubMessage& command : commands)
    SPAR_RETURN_IF_ERROR(process_->WriteLine(FormatHubMessage(command)));
  const absl::Time deadline = SteadyNow() + timeout;
  while (true) {
    SPAR_ASSIGN_OR_RETURN(const std::string line,
                          process_->ReadLine(deadline, stop_));
    absl::StatusOr<HubMessage> message = ParseHubMessage(line);
    if (!message.ok()) continue;
    if (message->command == answer ||
        (message->command == "error" && message->Has("message")))
      return message;
    overhear(*message);
  }
}

}  // namespace spar
