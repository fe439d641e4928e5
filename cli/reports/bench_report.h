#ifndef SPAR_CLI_REPORTS_BENCH_REPORT_H_
#define SPAR_CLI_REPORTS_BENCH_REPORT_H_

#include <string>

#include "cli/speed_trial.h"
#include "net/backends/select/candidates.h"
#include "net/backends/select/probing.h"
#include "net/model/model.h"

namespace spar::cli {

// What `spar bench` finds for one backend in one precision.
struct BenchRow {
  net::Candidate candidate;
  bool chosen = false;
  Speed bare;
  Speed self_play;
  double speedup = 1;  // Of self-play, over LibTorch in float32.
  net::Errors errors;
  double peak_memory_mb = 0;  // Of the process so far.
};

std::string BenchJson(const net::Model& model, int threads,
                      const BenchRow& row);

// The lines of the table for people.
std::string BenchHeading(const net::Model& model, int threads);
std::string BenchLine(const BenchRow& row);
std::string BenchFooting(double peak_memory_mb);

}  // namespace spar::cli

#endif  // SPAR_CLI_REPORTS_BENCH_REPORT_H_
