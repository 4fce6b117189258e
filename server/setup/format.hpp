#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace server::setup {

inline const std::string entry_name = "shell-registry";

/// How a client starts the server. Its strings are valid UTF-8.
struct Entry {
  std::string command;
  std::vector<std::string> args;

  bool operator==(const Entry&) const = default;
};

/// Finds and edits our entry in the text of a configuration file, and changes no byte of the rest. The text
/// may be empty. Each function throws std::runtime_error, with the cause, for a text that it can't handle.
class Format {
 public:
  virtual ~Format() = default;

  /// A field that is missing is given as empty, and a value that is no string as it would be written.
  [[nodiscard]] virtual std::optional<Entry> find(const std::string& text) const = 0;
  /// The names of the fields that someone has added to the entry, such as `env`.
  [[nodiscard]] virtual std::vector<std::string> other_fields(const std::string& text) const = 0;
  /// An entry that is already there keeps its other fields, and the text of arguments that stay the same.
  [[nodiscard]] virtual std::string with(const std::string& text, const Entry& entry) const = 0;
  [[nodiscard]] virtual std::string without(const std::string& text) const = 0;
  /// Whether the text has something that a client's own command may drop when it rewrites the file.
  [[nodiscard]] virtual bool is_fragile(const std::string& text) const = 0;
};

/// JSON, with comments and trailing commas, that has the servers in the top-level object `section`.
class JsonFormat final : public Format {
 public:
  enum class Type { implied, stated };
  /// `type` says whether a new entry gets `"type": "stdio"`.
  JsonFormat(std::string_view section, Type type) : section_(section), type_(type) {}

  [[nodiscard]] std::optional<Entry> find(const std::string& text) const override;
  [[nodiscard]] std::vector<std::string> other_fields(const std::string& text) const override;
  [[nodiscard]] std::string with(const std::string& text, const Entry& entry) const override;
  [[nodiscard]] std::string without(const std::string& text) const override;
  [[nodiscard]] bool is_fragile(const std::string& text) const override;

 private:
  std::string section_;
  Type type_;
};

/// Codex's TOML, with a table for each server under `mcp_servers`.
class TomlFormat final : public Format {
 public:
  [[nodiscard]] std::optional<Entry> find(const std::string& text) const override;
  [[nodiscard]] std::vector<std::string> other_fields(const std::string& text) const override;
  [[nodiscard]] std::string with(const std::string& text, const Entry& entry) const override;
  [[nodiscard]] std::string without(const std::string& text) const override;
  [[nodiscard]] bool is_fragile(const std::string& text) const override;
};

/// A string, or a list of them on one line, in the syntax that JSON and TOML share.
std::string literal(const std::string& text);
std::string literal(const std::vector<std::string>& texts);

/// The line ending that `text` uses.
std::string line_ending(std::string_view text);

}  // namespace server::setup
