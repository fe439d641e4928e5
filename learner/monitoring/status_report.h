#ifndef SPAR_LEARNER_MONITORING_STATUS_REPORT_H_
#define SPAR_LEARNER_MONITORING_STATUS_REPORT_H_

#include <string>

#include "proto/service.pb.h"

namespace spar::cli {

// One line, as docs/commands.md describes it.
std::string StatusAsJson(const v1::RunStatus& status);

}  // namespace spar::cli

#endif  // SPAR_LEARNER_MONITORING_STATUS_REPORT_H_
