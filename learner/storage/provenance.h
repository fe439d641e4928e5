#ifndef SPAR_LEARNER_STORAGE_PROVENANCE_H_
#define SPAR_LEARNER_STORAGE_PROVENANCE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace spar::learner {

// Where a snapshot was taken. Its Model::origin says so, from which a lost
// database is made again, and a run that starts from it learns its age.
struct Provenance {
  std::string run_id;
  int64_t games = 0;
  int64_t steps = 0;
  // All that the weights were trained on, with those of trainers and of
  // earlier runs.
  int64_t batches = 0;

  bool operator==(const Provenance&) const = default;
};

std::string FormatProvenance(const Provenance& made);

// Nothing for an origin that no run wrote.
std::optional<Provenance> ParseProvenance(std::string_view origin);

}  // namespace spar::learner

#endif  // SPAR_LEARNER_STORAGE_PROVENANCE_H_
