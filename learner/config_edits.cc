#include "learner/config_edits.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "configs/run_config.h"
#include "google/protobuf/text_format.h"

namespace spar::learner {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

std::string ValueText(const Message& message, const FieldDescriptor* field,
                      int index) {
  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  std::string text;
  printer.PrintFieldValueToString(message, field, index, &text);
  absl::StripTrailingAsciiWhitespace(&text);
  return field->message_type() == nullptr ? text : absl::StrCat("{", text, "}");
}

// As --set takes it.
std::string FieldText(const Message& message, const FieldDescriptor* field) {
  if (!field->is_repeated()) return ValueText(message, field, -1);
  std::vector<std::string> values(
      message.GetReflection()->FieldSize(message, field));
  for (int i = 0; i < std::ssize(values); ++i)
    values[i] = ValueText(message, field, i);
  return absl::StrCat("[", absl::StrJoin(values, ", "), "]");
}

// Adds the settings that turn the one message into the other.
void AddDifferences(const Message& before, const Message& after,
                    const std::string& prefix,
                    std::vector<std::string>& settings) {
  const auto& reflection = *after.GetReflection();
  for (int i = 0; i < after.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor* field = after.GetDescriptor()->field(i);
    const std::string path = absl::StrCat(prefix, field->name());
    const std::string text = FieldText(after, field);
    if (path == "game" || text == FieldText(before, field)) continue;
    if (field->message_type() == nullptr ||
        (field->is_repeated() && reflection.FieldSize(before, field) !=
                                     reflection.FieldSize(after, field))) {
      settings.push_back(absl::StrCat(path, "=", text));
    } else if (!field->is_repeated()) {
      AddDifferences(reflection.GetMessage(before, field),
                     reflection.GetMessage(after, field), path + ".", settings);
    } else {
      for (int j = 0; j < reflection.FieldSize(after, field); ++j) {
        AddDifferences(reflection.GetRepeatedMessage(before, field, j),
                       reflection.GetRepeatedMessage(after, field, j),
                       absl::StrCat(path, "[", j, "]."), settings);
      }
    }
  }
}

// Empty if the settings do not fit it.
std::string ConfigAfter(configs::ConfigDraft draft,
                        std::span<const std::string> settings) {
  for (const std::string& setting : settings) {
    if (!draft.Set(setting).ok()) return "";
  }
  const auto config = draft.Finish();
  return config.ok() ? configs::FormatConfig(*config) : "";
}

}  // namespace

absl::StatusOr<std::vector<std::string>> FindConfigEdits(
    const RunFolder& folder, configs::ConfigDraft file,
    std::span<const std::string> past, std::span<const std::string> later) {
  SPAR_ASSIGN_OR_RETURN(const configs::ConfigDraft stored,
                        configs::ReadDraft(folder.config()));
  absl::StatusOr<v1::Config> before =
      configs::StoredConfig(folder.config_source());
  const bool has_copy = before.ok();
  if (!has_copy) {
    before = stored.Finish();
    // One may no longer fit the file, as it names a stage that is gone.
    for (const std::string& setting : past) file.Set(setting).IgnoreError();
  }
  SPAR_RETURN_IF_ERROR(before.status());
  SPAR_ASSIGN_OR_RETURN(const v1::Config after, file.Finish());
  std::vector<std::string> edits;
  AddDifferences(*before, after, "", edits);

  const std::string unedited = ConfigAfter(stored, later);
  std::erase_if(edits, [&](const std::string& edit) {
    if (!has_copy && !file.SpellsOut(edit.substr(0, edit.find('='))))
      return true;
    configs::ConfigDraft edited = stored;
    return !unedited.empty() && edited.Set(edit).ok() &&
           ConfigAfter(edited, later) == unedited;
  });
  return edits;
}

}  // namespace spar::learner
