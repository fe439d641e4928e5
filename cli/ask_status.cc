#include "cli/ask_status.h"

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "rpc/address.h"
#include "rpc/retrying_client.h"
#include "rpc/transport.h"

namespace spar::cli {

absl::StatusOr<v1::RunStatus> AskLearner(
    const std::string& address,
    const std::optional<rpc::Credentials>& credentials) {
  constexpr absl::Duration kLongestWait = absl::Seconds(5);
  SPAR_ASSIGN_OR_RETURN(const std::string target, rpc::ResolveAddress(address));
  grpc::ClientContext context;
  context.set_deadline(rpc::DeadlineAfter(kLongestWait));
  v1::RunStatus status;
  absl::Status call = rpc::InterpretCall(
      rpc::Dial(target, credentials)->GetStatus(&context, {}, &status), target,
      credentials);
  if (call.ok()) return status;
  if (!absl::IsUnavailable(call)) return call;
  return absl::UnavailableError(
      absl::StrCat("no learner answers at ", target, ": ", call.message()));
}

}  // namespace spar::cli
