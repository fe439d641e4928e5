#include "configs/config_draft.h"

#include <ranges>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/plain_text.h"
#include "base/status.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/text_format.h"

namespace spar::configs {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::TextFormat;

constexpr int kNoIndex = -1;
constexpr size_t kMaxQuotedBytes = 120;

struct FirstError : google::protobuf::io::ErrorCollector {
  void RecordError(int at_line, int /*column*/,
                   absl::string_view text) override {
    if (!message.empty()) return;
    line = at_line;
    message = absl::StripSuffix(text.substr(0, kMaxQuotedBytes), ".");
  }

  int line = 0;  // From 0.
  std::string message;
};

std::vector<const FieldDescriptor*> FieldsSetIn(const Message& message) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  return fields;
}

std::string Indexed(std::string_view path, int index) {
  return index == kNoIndex ? std::string(path)
                           : absl::StrCat(path, "[", index, "]");
}

// Whether `path` is `outer` or names something inside it.
bool IsWithin(std::string_view path, std::string_view outer) {
  return absl::ConsumePrefix(&path, outer) &&
         (path.empty() || path.front() == '.' || path.front() == '[');
}

void NoteLines(const Message& message, const TextFormat::ParseInfoTree& tree,
               const std::string& prefix, std::map<std::string, int>& lines) {
  const auto& reflection = *message.GetReflection();
  for (const FieldDescriptor* field : FieldsSetIn(message)) {
    const bool list = field->is_repeated();
    const int count = list ? reflection.FieldSize(message, field) : 1;
    for (int i = 0; i < count; ++i) {
      const int index = list ? i : kNoIndex;
      const std::string path =
          Indexed(absl::StrCat(prefix, field->name()), index);
      const int line = tree.GetLocation(field, index).line;
      if (line >= 0) lines[path] = line + 1;
      if (const auto* nested = tree.GetTreeForNested(field, index)) {
        NoteLines(list ? reflection.GetRepeatedMessage(message, field, i)
                       : reflection.GetMessage(message, field),
                  *nested, path + ".", lines);
      }
    }
  }
}

// One part of a path: "gate" or "networks[0]".
struct Step {
  const FieldDescriptor* field = nullptr;
  int index = kNoIndex;
};

absl::StatusOr<Step> ParseStep(const Message& message, std::string_view text) {
  const std::string_view name = text.substr(0, text.find('['));
  const auto& type = *message.GetDescriptor();
  Step step{.field = type.FindFieldByName(name)};
  if (step.field == nullptr) {
    std::string known;
    for (int i = 0; i < type.field_count(); ++i) {
      absl::StrAppend(&known, i > 0 ? ", " : "", type.field(i)->name());
    }
    return absl::InvalidArgumentError(absl::StrCat(
        "there is no field named \"", name, "\"; the choices are ", known));
  }
  if (name == text) return step;
  if (!step.field->is_repeated()) {
    return absl::InvalidArgumentError(absl::StrCat(name, " is not a list"));
  }
  const int size = message.GetReflection()->FieldSize(message, step.field);
  std::string_view digits = text.substr(name.size() + 1);
  if (!absl::ConsumeSuffix(&digits, "]") ||
      !absl::SimpleAtoi(digits, &step.index) || step.index < 0 ||
      step.index > size) {
    return absl::InvalidArgumentError(
        absl::StrCat("the index of ", name, " must be from 0 to ", size));
  }
  return step;
}

// The message that a step names, which is added if it is not there yet.
absl::StatusOr<Message*> Enter(Message& message, const Step& step) {
  const auto& reflection = *message.GetReflection();
  const FieldDescriptor* field = step.field;
  if (field->message_type() == nullptr) {
    return absl::InvalidArgumentError(
        absl::StrCat(field->name(), " has no fields of its own"));
  }
  if (!field->is_repeated()) return reflection.MutableMessage(&message, field);
  if (step.index == kNoIndex) {
    return absl::InvalidArgumentError(absl::StrCat(
        field->name(), " is a list; write ", Indexed(field->name(), 0)));
  }
  return step.index < reflection.FieldSize(message, field)
             ? reflection.MutableRepeatedMessage(&message, field, step.index)
             : reflection.AddMessage(&message, field);
}

// On a command line, strings need no quotes and names no capitals.
std::string AsTextFormat(const FieldDescriptor& field, std::string_view value) {
  if (field.enum_type() != nullptr) return absl::AsciiStrToUpper(value);
  if (field.is_repeated() && value.starts_with('[')) return std::string(value);
  if (field.type() == FieldDescriptor::TYPE_STRING && !value.starts_with('"')) {
    return absl::StrCat("\"", absl::CEscape(value), "\"");
  }
  return std::string(value);
}

absl::Status Assign(Message& message, const Step& step,
                    std::string_view value) {
  const FieldDescriptor* field = step.field;
  const auto& reflection = *message.GetReflection();
  FirstError error;
  TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  const std::unique_ptr<Message> parsed(message.New());
  const std::string text = AsTextFormat(*field, value);
  const bool whole_list = field->is_repeated() && step.index == kNoIndex;
  if (!(whole_list
            ? parser.ParseFromString(absl::StrCat(field->name(), ":", text),
                                     parsed.get())
            : parser.ParseFieldValueFromString(text, field, parsed.get())) ||
      FieldsSetIn(*parsed).size() > 1) {
    return absl::InvalidArgumentError(
        error.message.empty() ? "expected one value" : error.message);
  }
  if (step.index != kNoIndex && field->type() == FieldDescriptor::TYPE_STRING &&
      step.index < reflection.FieldSize(message, field)) {
    reflection.SetRepeatedString(
        &message, field, step.index,
        reflection.GetRepeatedString(*parsed, field, 0));
    return absl::OkStatus();
  }
  if (step.index != kNoIndex && field->message_type() != nullptr) {
    SPAR_ASSIGN_OR_RETURN(Message* const element, Enter(message, step));
    element->MergeFrom(reflection.GetRepeatedMessage(*parsed, field, 0));
    return absl::OkStatus();
  }
  if (whole_list) reflection.ClearField(&message, field);
  message.MergeFrom(*parsed);
  return absl::OkStatus();
}

absl::Status SetByPath(Message& message, std::string_view path,
                       std::string_view value) {
  const size_t dot = path.find('.');
  SPAR_ASSIGN_OR_RETURN(const Step step,
                        ParseStep(message, path.substr(0, dot)));
  if (dot == std::string_view::npos) return Assign(message, step, value);
  SPAR_ASSIGN_OR_RETURN(Message* const inner, Enter(message, step));
  return SetByPath(*inner, path.substr(dot + 1), value);
}

// Makes a scalar's default explicit, and says what is wrong with its value.
std::string CompleteScalar(Message& message, const FieldDescriptor* field) {
  std::string text;
  TextFormat::PrintFieldValueToString(message, field, kNoIndex, &text);
  TextFormat::ParseFieldValueFromString(text, field, &message);
  if (!field->options().HasExtension(v1::at_least)) return "";
  const double least = field->options().GetExtension(v1::at_least);
  const double most = field->options().GetExtension(v1::at_most);
  double value = 0;
  if (absl::SimpleAtod(text, &value) && value >= least && value <= most) {
    return "";
  }
  return absl::StrCat(" is ", text, ", but must be from ", least, " to ", most);
}

std::string ValueText(const Message& message, const FieldDescriptor* field,
                      int index) {
  TextFormat::Printer printer;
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

}  // namespace

absl::StatusOr<ConfigDraft> ConfigDraft::Parse(std::string_view saved,
                                               std::string source) {
  const std::string text = PlainText(saved);
  ConfigDraft draft;
  draft.source_ = std::move(source);
  FirstError error;
  TextFormat::ParseInfoTree tree;
  TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  parser.WriteLocationsTo(&tree);
  if (!parser.ParseFromString(text, &draft.config_)) {
    const std::vector<std::string_view> lines = absl::StrSplit(text, '\n');
    const int line = std::clamp<int>(error.line, 0, std::ssize(lines) - 1);
    const std::string_view quoted =
        absl::StripAsciiWhitespace(lines[line]).substr(0, kMaxQuotedBytes);
    return absl::InvalidArgumentError(absl::StrCat(
        draft.source_, ":", line + 1, ": ", error.message,
        quoted.empty() ? "" : ", in: ", absl::Utf8SafeCHexEscape(quoted)));
  }
  NoteLines(draft.config_, tree, "", draft.lines_);
  return draft;
}

absl::Status ConfigDraft::Set(std::string_view setting) {
  const size_t equals = setting.find('=');
  const absl::Status status =
      equals == std::string_view::npos
          ? absl::InvalidArgumentError("expected KEY=VALUE")
          : SetByPath(config_, setting.substr(0, equals),
                      setting.substr(equals + 1));
  if (!status.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat("--set ", setting, ": ", status.message()));
  }
  settings_.emplace_back(setting);
  return absl::OkStatus();
}

absl::StatusOr<v1::Config> ConfigDraft::Finish() const {
  v1::Config config = config_;
  if (config.networks().empty()) config.add_networks();
  SPAR_RETURN_IF_ERROR(Complete(config, ""));
  return config;
}

absl::Status ConfigDraft::Complete(Message& message,
                                   const std::string& prefix) const {
  const auto& reflection = *message.GetReflection();
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor* field = message.GetDescriptor()->field(i);
    const std::string path = absl::StrCat(prefix, field->name());
    if (field->is_repeated()) {
      if (field->message_type() == nullptr) continue;
      for (int j = 0; j < reflection.FieldSize(message, field); ++j) {
        SPAR_RETURN_IF_ERROR(
            Complete(*reflection.MutableRepeatedMessage(&message, field, j),
                     Indexed(path, j) + "."));
      }
    } else if (field->message_type() != nullptr) {
      SPAR_RETURN_IF_ERROR(
          Complete(*reflection.MutableMessage(&message, field), path + "."));
    } else if (const std::string problem = CompleteScalar(message, field);
               !problem.empty()) {
      return Refuse({path}, path + problem);
    }
  }
  return absl::OkStatus();
}

bool ConfigDraft::SpellsOut(std::string_view path) const {
  return std::ranges::any_of(
      std::views::keys(lines_),
      [path](const std::string& written) { return IsWithin(written, path); });
}

absl::Status ConfigDraft::Refuse(std::initializer_list<std::string_view> paths,
                                 std::string_view problem) const {
  return absl::InvalidArgumentError(
      absl::StrCat(PlaceOf(paths), ": ", problem));
}

std::string ConfigDraft::PlaceOf(
    std::initializer_list<std::string_view> paths) const {
  for (const std::string& setting : std::views::reverse(settings_)) {
    const std::string key = setting.substr(0, setting.find('='));
    for (const std::string_view path : paths) {
      if (IsWithin(path, key) || IsWithin(key, path)) return "--set " + setting;
    }
  }
  for (const std::string_view path : paths) {
    // In reverse order, a field comes before the messages around it.
    for (const auto& [written, line] : std::views::reverse(lines_)) {
      if (IsWithin(path, written)) return absl::StrCat(source_, ":", line);
    }
  }
  return source_;
}

std::string FormatConfig(const v1::Config& config) {
  std::string text;
  TextFormat::PrintToString(config, &text);
  return text;
}

std::vector<std::string> Differences(const v1::Config& before,
                                     const v1::Config& after) {
  std::vector<std::string> settings;
  AddDifferences(before, after, "", settings);
  return settings;
}

}  // namespace spar::configs
