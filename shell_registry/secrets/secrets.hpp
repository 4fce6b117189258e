#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "shell_registry/secrets/known_values.hpp"
#include "shell_registry/secrets/placeholders.hpp"
#include "shell_registry/secrets/start_filter.hpp"

namespace shell_registry {

/// What is to be redacted, and what has been. All shells share one, and a value stays in it after its
/// variable has gone.
class Secrets {
 public:
  /// For a value that is looked for everywhere.
  static constexpr std::size_t min_characters = 8;
  /// Of the lines that a person has typed.
  static constexpr std::size_t max_typed_lines = 1024;

  Secrets();

  /// Does nothing unless the name and the value both say that it is a secret.
  void learn(std::string_view name, std::string_view value);
  /// From a command's text, before the command has made variables of them.
  void learn_assignments(std::string_view script);
  /// From now on, finds the placeholder's text without the name before it too. Such texts push out only each
  /// other, and no variable's.
  void watch_for(const Placeholders::Entry& entry);
  /// A line that a person has typed. At a hidden prompt it is a secret from then on.
  void learn_typed(std::string_view line, bool hidden);
  /// Whether the text has such a line in it, or is a part of one.
  [[nodiscard]] bool was_typed(std::string_view text) const;

  /// The first place from `from` on where a secret, a lead's keyword or a placeholder may start, or else the
  /// end.
  [[nodiscard]] std::size_t next_candidate(std::string_view bytes, std::size_t from) const {
    return starts_.next(bytes, from);
  }
  /// The longest known value or token that starts there. Its name is valid until the next is learnt.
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
