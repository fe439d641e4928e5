#include <memory>
#include <string>
#include <utility>

#include "base/clock.h"
#include "base/status.h"
#include "cli/ask_status.h"
#include "cli/busy_work.h"
#include "cli/flags/network_flags.h"
#include "cli/flags/page.h"
#include "cli/flags/player_argument.h"
#include "cli/flags/role_flags.h"
#include "cli/subcommand.h"
#include "web/server/folder_site.h"

namespace spar::cli::serve_command {
namespace {

struct Flags {
  std::string subject;
  std::string http;
  std::string credentials;
  NetworkFlags network;
};

absl::StatusOr<std::shared_ptr<web::Site>> SiteFor(const Flags& flags) {
  const learner::RunFolder subject = {flags.subject};
  if (subject.HoldsRun() || !learner::RunsIn(subject.dir).empty()) {
    SPAR_ASSIGN_OR_RETURN(
        const auto credentials,
        CredentialsIn(flags.credentials, rpc::Credentials::Holder::kWorker));
    const auto site_of = [&flags, credentials](const learner::RunFolder& run) {
      const auto ask = [run, credentials] {
        return AskLearner("@" + run.address().string(), credentials);
      };
      return web::RunSite(run, ask, flags.network.backend);
    };
    if (subject.HoldsRun()) return site_of(subject);
    return web::FolderSite(subject.dir, site_of);
  }
  SPAR_ASSIGN_OR_RETURN(const engine::ModelAndGame opened,
                        engine::OpenModel(flags.subject));
  return web::ModelSite(flags.subject, opened.model, opened.game,
                        flags.network.backend);
}

absl::StatusOr<PageServer> Listen(const std::string& address) {
  if (!address.empty()) return ListenForPage(address);
  absl::StatusOr<PageServer> usual = ListenForPage("8080");
  return usual.ok() ? std::move(usual) : ListenForPage("0");
}

absl::Status Run(const Flags& flags, const std::stop_token& stop) {
  SPAR_ASSIGN_OR_RETURN(const PageServer server, Listen(flags.http));
  SPAR_ASSIGN_OR_RETURN(const auto site, AbandonOnStop(stop, EXIT_SUCCESS, [&] {
                          return SiteFor(flags);
                        }));
  OpenPage(*server, site, LogLine);
  SleepFor(absl::InfiniteDuration(), stop);
  site->Close({ServeCommand(flags.subject, *server)});
  return absl::OkStatus();
}

Action Define(CLI::App& command) {
  auto flags = std::make_shared<Flags>();
  command
      .add_option("RUN", flags->subject,
                  "A run folder, live or finished, or a folder of them; or, to "
                  "play only, a "
                  ".safetensors file or the game of a shipped network")
      ->required();
  AddHttpFlag(command, flags->http);
  AddCredentialsFlag(command, flags->credentials);
  AddNetworkFlags(command, flags->network);
  return [flags](const std::stop_token& stop) { return Run(*flags, stop); };
}

const Subcommand kServe("serve", "Watch a run and play it, in a browser",
                        Define);

}  // namespace
}  // namespace spar::cli::serve_command
