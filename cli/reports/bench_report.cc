#include "cli/reports/bench_report.h"

#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"
#include "net/backends/select/load_network.h"

namespace spar::cli {

std::string BenchJson(const net::Model& model, int threads,
                      const BenchRow& row) {
  const nlohmann::ordered_json fields = {
      {"backend", row.candidate.backend},
      {"precision", row.candidate.precision},
      {"device", row.candidate.device},
      {"chosen", row.chosen},
      {"evals_per_second", row.bare.per_second},
      {"selfplay_evals_per_second", row.self_play.per_second},
      {"selfplay_evals_per_cpu_second", row.self_play.per_cpu_second},
      {"selfplay_speedup", row.speedup},
      {"microseconds_outside_network",
       row.self_play.microseconds_outside_network},
      {"max_policy_error", row.errors.max_policy_error},
      {"max_value_error", row.errors.max_value_error},
      {"mean_policy_divergence", row.errors.mean_policy_divergence},
      {"mean_value_error", row.errors.mean_value_error},
      {"peak_memory_mb", row.peak_memory_mb},
      {"game", model.game},
      {"blocks", model.architecture.blocks},
      {"channels", model.architecture.channels},
      {"threads", threads},
      {"processor", net::ProcessorName()},
  };
  return fields.dump();
}

std::string BenchHeading(const net::Model& model, int threads) {
  return absl::StrFormat(
      "%s, %dx%d network, %d thread%s, %s\n\n"
      "                        evaluations/s   times  us outside     largest "
      "error\n"
      "  backend            network self-play   base     network   policy    "
      "value",
      model.game, model.architecture.blocks, model.architecture.channels,
      threads, threads == 1 ? "" : "s", net::ProcessorName());
}

std::string BenchLine(const BenchRow& row) {
  return absl::StrFormat(
      "%c %-17s %8.0f %9.0f %6.2f %11.1f %8.5f %8.5f", row.chosen ? '*' : ' ',
      row.candidate.name(), row.bare.per_second, row.self_play.per_second,
      row.speedup, row.self_play.microseconds_outside_network,
      row.errors.max_policy_error, row.errors.max_value_error);
}

std::string BenchFooting(double peak_memory_mb) {
  return absl::StrFormat(
      "\n* is the one that Spar uses. The base is the first row. Peak memory: "
      "%.0f MB.",
      peak_memory_mb);
}

}  // namespace spar::cli
