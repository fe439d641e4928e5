#ifndef SPAR_CLI_SIGNALS_H_
#define SPAR_CLI_SIGNALS_H_

#include <stop_token>

namespace spar {

// From now on the first SIGINT or SIGTERM requests a stop, and another that
// comes over half a second later ends the process at once. SIGHUP only requests
// a stop. Writing to a closed pipe is an error, not a signal. Call it once.
std::stop_token StopOnSignals();

}  // namespace spar

#endif  // SPAR_CLI_SIGNALS_H_
