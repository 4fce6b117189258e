#pragma once

#include "shell_registry/dialects/dialect.hpp"

namespace shell_registry {

/// What bash, zsh and sh have in common.
class BourneDialect : public Dialect {
 public:
  [[nodiscard]] std::string_view noclobber_message(std::string_view options) const override {
    return options.find('C') != std::string_view::npos ? overwrite_refusal() : "";
  }
  [[nodiscard]] bool traces(std::string_view options) const override {
    return options.find_first_of("vx") != std::string_view::npos;
  }

  [[nodiscard]] std::string start(const Start& start) const override;
  /// Says `exit` twice, since a shell with stopped jobs refuses the first.
  [[nodiscard]] std::string leave() const override { return "\\exit\n\\exit\n"; }
  [[nodiscard]] std::string shield_jobs(std::string_view command) const override;
  [[nodiscard]] std::string command_file(std::string_view command, std::string_view options) const override;
  [[nodiscard]] std::string set_variable(std::string_view name, std::string_view value) const override;
  [[nodiscard]] std::string change_directory(std::string_view path) const override;
  [[nodiscard]] std::string run_program(std::span<const std::string> words) const override;

 protected:
  /// `builtin` goes before a builtin's name, to get past aliases and functions of that name.
  explicit BourneDialect(std::string builtin) : builtin_(std::move(builtin)) {}
  ~BourneDialect() = default;

  [[nodiscard]] virtual std::string_view overwrite_refusal() const = 0;
  /// Calls the script's `__sr_begin`, which keeps the file's name in `$__sr_file`.
  [[nodiscard]] static std::string begin(const Run& run);
  /// Runs the step in this shell, and is to be followed by its redirections.
  [[nodiscard]] std::string source(const Run& run) const;
  [[nodiscard]] static std::string_view redirections(const Run& run);

 private:
  std::string builtin_;
};

}  // namespace shell_registry
