#pragma once

// What is known of how programs read their arguments.

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

namespace server {

enum class OptionStyle {
  /// `-rf` is two options, and a long option may be shortened.
  gnu,
  /// The same, but a long option must be written in full.
  unabbreviated,
  /// `-auto-approve` is one option, with one dash or two.
  single_dash,
  /// `-Recurse` is one option, in any letter case, and may be shortened.
  powershell,
};

/// A part of the usage of some programs. Where two parts disagree, that of the later subcommand holds.
struct Usage {
  std::string_view programs;
  /// This usage applies once one of these words has come. If there are none, it applies throughout.
  std::string_view subcommands;
  /// Such as "--force|-f --namespace|-n=". An entry lists an option's spellings, of which the first is its
  /// name, and ends with `=` if it takes a value. A spelling that stands for two options is in both entries.
  std::string_view options;
  /// How many operands at the start are subcommands, as `stash drop` is two.
  std::optional<std::size_t> depth;
  std::optional<OptionStyle> style;
  /// Every option that takes a value is listed. Otherwise the word after an unlisted one may be its value.
  bool complete = false;
  /// The options mean something else after the subcommand, as `-c` does in `git switch -c`.
  bool leading = false;
};

/// The options that most programs share. They hold for a spelling that the program's usage does not list.
inline constexpr std::string_view customary_options = "--force|-f --recursive|-r|-R --yes|-y";

std::vector<const Usage*> usages_of(std::string_view program);

/// "python" for `python3.12`, and likewise for the other programs that are installed under their version.
std::string_view without_version(std::string_view program);

}  // namespace server
