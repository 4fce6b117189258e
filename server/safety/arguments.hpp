#pragma once

// A command's words, read as its program would read them.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/safety/words.hpp"

namespace server {

struct CommandOption {
  /// The option's name, which is the same for all its known spellings: "--force" for `-f`. A bare `--` is an
  /// option of that name.
  std::string name;
  /// As it was given, without its value or the rest of its cluster.
  std::string spelling;
  std::optional<std::string_view> value;
  /// The option is not known to take a value, so `value` is only the text that follows it.
  bool value_is_guess = false;
  /// The spelling may be the start of a longer name, as `--for` is of `--force`.
  bool may_be_shortened = false;
  /// The index of its word.
  std::size_t at = 0;
};

struct Operand {
  std::string_view text;
  /// What it names: "build" for `./build/`, "prisma" for `prisma@6`, and "main" for the refspec `+HEAD:main`.
  std::string_view target;
  /// It follows an option that is not known, and may be that option's value.
  bool may_be_value = false;
  /// The index of its word.
  std::size_t at = 0;
};

/// Holds views into the words that it was read from.
struct Arguments {
  /// The first option that has one of the space-separated `names`, or null.
  [[nodiscard]] const CommandOption* find(std::string_view names) const;
  /// Whether one of those options is given, and not switched off as by `--dry-run=none` or `--no-dry-run`.
  [[nodiscard]] bool has(std::string_view names) const;
  /// Empty if there are too few.
  [[nodiscard]] std::string_view operand(std::size_t index) const;

  std::vector<CommandOption> options;
  std::vector<Operand> operands;
  /// How many operands at the start are subcommands. Nothing if that is not known for the program.
  std::optional<std::size_t> depth;
};

/// Throws TooComplex for more options than `limits::command_words`.
Arguments read_arguments(std::string_view program, Words words);

}  // namespace server
