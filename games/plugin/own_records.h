#ifndef SPAR_GAMES_PLUGIN_OWN_RECORDS_H_
#define SPAR_GAMES_PLUGIN_OWN_RECORDS_H_

#include <string>
#include <string_view>

#include "games/record.h"
#include "spar/game.h"

namespace spar::plugin {

// The record format of a plug-in that has its own.
class OwnRecords final : public RecordFormat {
 public:
  explicit OwnRecords(const spar_game& rules) : rules_(rules) {}

  // Reads any file for a game of this format that is not marked as another.
  static RecordReader Reader();

  std::string_view extension() const override {
    return rules_.record_extension;
  }
  absl::StatusOr<std::string> Annotate(
      const Record& record,
      std::span<const Annotation> annotations) const override;

  // The moves of the transcript's start come first among the record's.
  std::string Write(const Game& game, const Transcript& transcript) const;

 private:
  absl::Status Read(const RecordFile& file, RecordSink sink) const;

  const spar_game& rules_;
};

}  // namespace spar::plugin

#endif  // SPAR_GAMES_PLUGIN_OWN_RECORDS_H_
