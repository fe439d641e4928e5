#include "cli/flags/page.h"

#include <functional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "cli/subcommand.h"

namespace spar::cli {

void AddHttpFlag(CLI::App& command, std::string& address) {
  command
      .add_option("--http", address,
                  "Serve the web page at HOST:PORT, or at a PORT of loopback; "
                  "port 0 is any free one")
      ->type_name("ADDR");
}

absl::StatusOr<PageServer> ListenForPage(const std::string& address) {
  if (address.empty()) return nullptr;
  SPAR_ASSIGN_OR_RETURN(const HostPort parsed, web::ParseHttpAddress(address));
  return web::HttpServer::Listen(parsed);
}

void OpenPage(web::HttpServer& server, std::shared_ptr<web::Site> site,
              const learner::Notify& notify) {
  server.Serve(std::bind_front(&web::Site::Answer, std::move(site)));
  notify("the page is at " + server.Url());
}

std::string ServeCommand(const std::string& subject,
                         const web::HttpServer& server) {
  const HostPort& address = server.address();
  const bool usual_host = address.host == HostPort().host;
  return absl::StrCat(
      CommandName(), " serve ", ShellWord(subject), " --http ",
      usual_host ? absl::StrCat(address.port) : ShellWord(address.ToString()));
}

}  // namespace spar::cli
