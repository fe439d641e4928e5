#ifndef SPAR_GAMES_GO_RECORDS_SGF_ANNOTATOR_H_
#define SPAR_GAMES_GO_RECORDS_SGF_ANNOTATOR_H_

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "games/record.h"

namespace spar::go {

// The record's whole SGF, in FF[4] and UTF-8, with an annotation added to each
// move of its main line. A better move becomes a last variation.
absl::StatusOr<std::string> FormatAnnotatedSgf(
    const Record& record, std::span<const Annotation> annotations);

}  // namespace spar::go

#endif  // SPAR_GAMES_GO_RECORDS_SGF_ANNOTATOR_H_
