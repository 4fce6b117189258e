#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "shell_registry/secrets/known_values.hpp"
#include "shell_registry/secrets/placeholders.hpp"
#include "shell_registry/secrets/start_filter.hpp"

namespace shell_registry {

/// The known secrets, and the placeholders that have replaced them. All shells share one instance, and a
/// value stays known after its variable is unset.
class Secrets {
 public:
  /// The least length of a value that is redacted wherever it appears, even without its name.
  static constexpr std::size_t min_characters = 8;
  /// How many of the lines that a person has typed are remembered.
  static constexpr std::size_t max_typed_lines = 1024;

  Secrets();

  /// Does nothing unless the name and the value both say that it is a secret.
  void learn(std::string_view name, std::string_view value);
  /// Learns the `NAME=value` words in a command's text, so that they are known before the command runs.
  void learn_assignments(std::string_view script);
  /// From now on, finds the placeholder's text even without its lead. Such texts are kept apart from the
  /// variables' values, so that a flood of them can't push those out.
  void watch_for(const Placeholders::Entry& entry);
  /// A line that a person has typed. At a hidden prompt it is a secret from then on.
  void learn_typed(std::string_view line, bool hidden);
  /// Whether `text` contains a line that a person has typed, or is part of one.
  [[nodiscard]] bool was_typed(std::string_view text) const;

  /// The first place from `from` on where a secret, a lead's keyword or a placeholder may start, or else the
  /// end.
  [[nodiscard]] std::size_t next_candidate(std::string_view bytes, std::size_t from) const {
    return starts_.next(bytes, from);
  }
  /// The longest known value or token that starts at `at`. The match's name is valid until another secret is
  /// learnt.
  [[nodiscard]] SecretMatch match(std::string_view bytes, std::size_t at) const;

  [[nodiscard]] Placeholders& placeholders() { return placeholders_; }

 private:
  void add(KnownValues& values, std::string_view name, std::string_view value);

  StartFilter starts_;
  KnownValues of_variables_;
  KnownValues watched_;
  Placeholders placeholders_;
  std::deque<std::string> typed_lines_;
};

}  // namespace shell_registry
