#ifndef SPAR_TESTS_LEARNER_OPEN_LEDGER_H_
#define SPAR_TESTS_LEARNER_OPEN_LEDGER_H_

#include <memory>

#include "learner/storage/database/ledger_recovery.h"
#include "tests/support/status.h"

namespace spar {

// The folder's ledger, as a learner has it.
inline std::unique_ptr<Ledger> OpenLedgerIn(const RunFolder& folder) {
  Must(folder.Tidy());
  auto ledger = Must(RecoverLedger(folder, [](std::string_view) {}));
  Must(ledger->KeepIn(folder));
  return ledger;
}

}  // namespace spar

#endif  // SPAR_TESTS_LEARNER_OPEN_LEDGER_H_
