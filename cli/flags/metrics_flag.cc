#include "cli/flags/metrics_flag.h"

#include "learner/service/listen_address.h"

namespace spar {

void AddMetricsFlag(CLI::App& command, std::string& address) {
  // Checked now, before a learner makes its folder.
  const auto keep = [&address](const std::string& given) {
    if (const absl::Status status = CheckFreeAddress("--metrics", given);
        !status.ok())
      throw CLI::ValidationError(std::string(status.message()));
    address = given;
  };
  command
      .add_option_function<std::string>(
          "--metrics", keep,
          "Serve Prometheus metrics here, to anyone who can reach it")
      ->type_name("HOST:PORT");
}

}  // namespace spar
