#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace shell_registry {

/// An RE2 pattern, applied line by line. Its `$` also matches before the carriage return of a CRLF line,
/// unless the pattern itself speaks of one. Cheap to copy.
class Pattern {
 public:
  /// The pattern, or what is wrong with it.
  static std::variant<Pattern, std::string> compile(std::string_view source);

  [[nodiscard]] bool matches(std::string_view line) const;
  /// Where the first match starts in `lines[begin, end)`. The bytes around that range are its context.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view lines, std::size_t begin,
                                                std::size_t end) const;
  /// How many bytes can be searched in some tens of milliseconds, however unlucky the text: 4 to 128 KiB.
  [[nodiscard]] std::size_t slice() const;

 private:
  struct Compiled;
  explicit Pattern(std::shared_ptr<const Compiled> compiled) : compiled_(std::move(compiled)) {}

  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace shell_registry
