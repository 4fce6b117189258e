#pragma once

#include "shell_registry/dialects/dialect.hpp"

namespace shell_registry {

/// What bash, zsh and sh have in common.
class BourneDialect : public Dialect {
 public:
  [[nodiscard]] std::string start(const Start& start) const override;
  [[nodiscard]] std::string command_file(std::string_view command, std::string_view options) const override;
  [[nodiscard]] std::string set_variable(std::string_view name, std::string_view value) const override;
  [[nodiscard]] std::string change_directory(std::string_view path) const override;

 protected:
  /// `builtin` goes before a builtin's name, to get past aliases and functions of that name.
  explicit BourneDialect(std::string builtin) : builtin_(std::move(builtin)) {}
  ~BourneDialect() = default;

  /// Runs the command in this shell, with the terminal as its stdin.
  [[nodiscard]] std::string source(const Run& run) const;

 private:
  std::string builtin_;
};

}  // namespace shell_registry
