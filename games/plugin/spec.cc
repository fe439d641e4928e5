#include "games/plugin/spec.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "absl/strings/ascii.h"
#include "base/status.h"
#include "games/excerpt.h"
#include "games/plugin/plugin_state.h"

namespace spar::plugin {
namespace {

constexpr size_t kMostSymmetries = 256;

bool IsWord(std::string_view text) {
  constexpr size_t kLongest = 40;
  return !text.empty() && text.size() <= kLongest &&
         absl::ascii_islower(text[0]) &&
         std::ranges::all_of(text, [](char letter) {
           return absl::ascii_islower(letter) || absl::ascii_isdigit(letter) ||
                  letter == '-' || letter == '_';
         });
}

absl::Status CheckField(std::string_view field, int value, int least,
                        int most) {
  if (value >= least && value <= most) return absl::OkStatus();
  return BadInput("its Spec has ", field, " = ", value, ", which must be from ",
                  least, " to ", most);
}

// The plug-in's list of `own` numbers, as one of the network's `size`.
absl::Status ReadList(std::string_view field, spar_game_list list, int own,
                      int size, Permutation& permutation) {
  permutation.resize(size);
  std::iota(permutation.begin(), permutation.end(), 0);
  const std::span<const int> items(list.items, list.count);
  if (!items.empty() &&
      !std::ranges::is_permutation(items, std::span(permutation).first(own))) {
    return BadInput("its ", field, " must be empty, or hold each of the ", own,
                    " numbers from 0 once");
  }
  std::ranges::copy(items, permutation.begin());
  return absl::OkStatus();
}

absl::StatusOr<Symmetry> ReadSymmetry(const spar_game& rules,
                                      const spar_game_symmetry& own) {
  const Encoding shape = EncodingOf(rules);
  Symmetry read;
  absl::Status status =
      ReadList("points", own.points, rules.rows * rules.columns, shape.points(),
               read.points);
  status.Update(
      ReadList("planes", own.planes, rules.planes, shape.planes, read.planes));
  status.Update(ReadList("globals", own.globals, rules.globals, shape.globals,
                         read.globals));
  status.Update(ReadList("point_moves", own.point_moves, rules.point_moves,
                         shape.policy_planes, read.policy_planes));
  status.Update(ReadList("other_moves", own.other_moves, rules.other_moves,
                         shape.policy_extras, read.policy_extras));
  SPAR_RETURN_IF_ERROR(status);
  return read;
}

constexpr std::array kLists = {&Symmetry::points, &Symmetry::planes,
                               &Symmetry::globals, &Symmetry::policy_planes,
                               &Symmetry::policy_extras};

// Every list of both must be spelt out.
Symmetry Combined(Symmetry first, const Symmetry& then) {
  for (const auto list : kLists) {
    for (uint16_t& number : first.*list) number = (then.*list)[number];
  }
  return first;
}

}  // namespace

absl::Status CheckGameName(std::string_view name) {
  if (IsWord(name)) return absl::OkStatus();
  return BadInput("'", Excerpt(name),
                  "' cannot name a game: use a lower-case letter, and then up "
                  "to 39 such letters, digits, - and _");
}

absl::Status CheckSpec(const spar_game& rules) {
  if (rules.name == nullptr || rules.start == nullptr ||
      rules.destroy == nullptr || rules.copy == nullptr ||
      rules.to_move == nullptr || rules.list_moves == nullptr ||
      rules.play == nullptr || rules.result == nullptr ||
      rules.encode == nullptr || rules.move_name == nullptr ||
      (rules.write_record == nullptr) != (rules.read_records == nullptr))
    return BadInput("it lacks its name, or a function that it must have");
  SPAR_RETURN_IF_ERROR(CheckGameName(rules.name));
  if (rules.write_record != nullptr &&
      (rules.record_extension == nullptr || !IsWord(rules.record_extension)))
    return BadInput(
        "its record_extension must be a lower-case word, with no dot");

  const int board = rules.rows != 0 || rules.columns != 0 ? 1 : 0;
  constexpr int kMostPlanes = 31;
  absl::Status status = CheckField("version", rules.version, 0, INT32_MAX);
  status.Update(CheckField("rows", rules.rows, board, kMaxSide));
  status.Update(CheckField("columns", rules.columns, board, kMaxSide));
  status.Update(CheckField("planes", rules.planes, 0, board * kMostPlanes));
  status.Update(CheckField("globals", rules.globals, rules.planes == 0 ? 1 : 0,
                           kMaxVector));
  status.Update(
      CheckField("point_moves", rules.point_moves, 0, board * kMaxVector));
  status.Update(CheckField("other_moves", rules.other_moves,
                           rules.point_moves == 0 ? 1 : 0, kMaxVector));
  status.Update(CheckField("max_length", rules.max_length, 1, 10'000));
  status.Update(
      CheckField("symmetries", rules.symmetry_count, 0, kMostSymmetries));
  SPAR_RETURN_IF_ERROR(status);
  return CheckField("a policy's size", EncodingOf(rules).policy_size(), 1,
                    UINT16_MAX);
}

absl::StatusOr<std::vector<Symmetry>> SymmetriesOf(const spar_game& rules) {
  std::vector<Symmetry> own;
  for (int i = 0; i < rules.symmetry_count; ++i) {
    const absl::StatusOr<Symmetry> read =
        ReadSymmetry(rules, rules.symmetries[i]);
    if (!read.ok())
      return BadInput("symmetry ", i + 1, ": ", read.status().message());
    own.push_back(*read);
  }
  std::vector<Symmetry> all = {*ReadSymmetry(rules, {})};
  for (size_t i = 0; i < all.size(); ++i) {
    for (const Symmetry& next : own) {
      Symmetry both = Combined(all[i], next);
      if (std::ranges::count(all, both) == 0) all.push_back(std::move(both));
    }
    if (all.size() > kMostSymmetries)
      return BadInput("its symmetries have over ", kMostSymmetries,
                      " combinations");
  }
  // Planes are slow to move.
  for (Symmetry& symmetry : all) {
    if (std::ranges::is_sorted(symmetry.planes)) symmetry.planes.clear();
  }
  return all;
}

}  // namespace spar::plugin
