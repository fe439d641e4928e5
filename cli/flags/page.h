#ifndef SPAR_CLI_FLAGS_PAGE_H_
#define SPAR_CLI_FLAGS_PAGE_H_

#include <memory>
#include <string>

#include "CLI/CLI.hpp"
#include "absl/status/statusor.h"
#include "learner/notify.h"
#include "web/server/http_server.h"
#include "web/server/site.h"

namespace spar::cli {

using PageServer = std::unique_ptr<web::HttpServer>;

// Adds --http.
void AddHttpFlag(CLI::App& command, std::string& address);

// Takes the port, and serves nothing yet. Null if the address is empty.
absl::StatusOr<PageServer> ListenForPage(const std::string& address);

// Starts to serve, and tells `notify` where.
void OpenPage(web::HttpServer& server, std::shared_ptr<web::Site> site,
              const learner::Notify& notify);

// The command that serves a run or a model where `server` does.
std::string ServeCommand(const std::string& subject,
                         const web::HttpServer& server);

}  // namespace spar::cli

#endif  // SPAR_CLI_FLAGS_PAGE_H_
