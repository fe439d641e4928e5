#ifndef SPAR_LEARNER_RESOLVED_CONFIG_H_
#define SPAR_LEARNER_RESOLVED_CONFIG_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "learner/options.h"
#include "learner/storage/run_folder.h"
#include "net/model/architecture.h"
#include "proto/config.pb.h"

namespace spar::learner {

// The config that a learner starts with: from its CONFIG and options, and from
// the run if there is one.
class ResolvedConfig {
 public:
  static absl::StatusOr<ResolvedConfig> ForNewRun(
      const LearnerOptions& options);
  // `past` are the settings that the run has recorded.
  static absl::StatusOr<ResolvedConfig> ForResume(
      const LearnerOptions& options, std::span<const std::string> past);

  const v1::Config& config() const { return config_; }
  // The edits of the config file, and then the options' settings.
  std::vector<std::string> settings() const;

  // A network never shrinks, so an edit or a setting that asks for that is
  // refused.
  absl::Status CheckSizeFits(const net::Architecture& present,
                             const Game& game) const;

  // Writes it to the run folder, and announces the edits.
  absl::Status Store() const;

 private:
  explicit ResolvedConfig(const LearnerOptions& options) : options_(options) {}

  static absl::StatusOr<ResolvedConfig> ForFork(const LearnerOptions& options);

  absl::Status ReadSource();
  absl::Status FindEdits(std::span<const std::string> past);
  absl::Status RefuseEdit(const absl::Status& cause) const;
  void AddAnchors();

  const LearnerOptions& options_;
  v1::Config config_;
  std::optional<RunFolder> base_;  // The run whose config it changes, if any.
  std::optional<std::string> source_;  // The text of the user's own file.
  std::vector<std::string> edits_;
};

}  // namespace spar::learner

#endif  // SPAR_LEARNER_RESOLVED_CONFIG_H_
