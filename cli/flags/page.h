#ifndef SPAR_CLI_FLAGS_PAGE_H_
#define SPAR_CLI_FLAGS_PAGE_H_

#include <memory>
#include <string>

#include "CLI/CLI.hpp"
#include "absl/status/statusor.h"
#include "learner/notify.h"
#include "web/server/http_server.h"

namespace spar::cli {

using PageServer = std::unique_ptr<web::HttpServer>;

// Adds --http.
void AddHttpFlag(CLI::App& command, std::string& address);

// Takes the port, and serves nothing yet. Null if the address is empty.
absl::StatusOr<PageServer> ListenForPage(const std::string& address);

// Starts to serve, and tells `notify` where.
void OpenPage(web::HttpServer& server, web::Handler site,
              const learner::Notify& notify);

}  // namespace spar::cli

#endif  // SPAR_CLI_FLAGS_PAGE_H_
