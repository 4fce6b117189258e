#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/setup/value.hpp"

namespace server::setup {

inline const std::string entry_name = "shell-registry";

/// How a client starts the server. Its strings are valid UTF-8.
struct Entry {
  std::string command;
  Words args;

  bool operator==(const Entry&) const = default;
};

/// How a client's file holds its servers.
struct Shape {
  /// The top-level key that they are under.
  std::string section{};
  /// The `type` of a new entry. Empty if it needs none.
  std::string type{};
  /// `command` is a list of the program and its arguments, and there is no `args`.
  bool one_list = false;
};

/// Reads and edits the text of a configuration file, and changes no byte of the rest. The text may be empty.
/// Each function throws std::runtime_error, with the cause, for a text that it can't handle.
class Format {
 public:
  explicit Format(Shape shape = {}) : shape_(std::move(shape)) {}
  virtual ~Format() = default;

  /// Null if there is none.
  [[nodiscard]] virtual Value get(const std::string& text, const Keys& keys) const = 0;
  /// A value as the file writes it, with any comments in it.
  [[nodiscard]] virtual std::optional<std::string> spelling(const std::string& text,
                                                            const Keys& keys) const = 0;
  /// Creates any missing tables that lead to the value.
  [[nodiscard]] virtual std::string set(const std::string& text, const Keys& keys,
                                        const std::string& spelling) const = 0;
  [[nodiscard]] virtual std::string erase(const std::string& text, const Keys& keys) const = 0;
  /// Whether the text has something that a client's own command may drop when it rewrites the file.
  [[nodiscard]] virtual bool is_fragile(const std::string& text) const = 0;

  /// Adds words to a list, which need not exist, before those that it has.
  [[nodiscard]] std::string prepend(const std::string& text, const Keys& keys, const Words& words) const;

  /// The keys of our entry, followed by these.
  [[nodiscard]] Keys in_entry(const Keys& keys = {}) const;
  /// A field that is missing is given as empty, and a value that is no string as JSON.
  [[nodiscard]] std::optional<Entry> find(const std::string& text) const;
  /// The entry's fields other than its type, command and arguments, such as `env`.
  [[nodiscard]] Value other_fields(const std::string& text) const;
  /// An entry that is already there keeps its other fields, and the layout of the arguments that remain at
  /// its end.
  [[nodiscard]] std::string with(std::string text, const Entry& entry) const;
  [[nodiscard]] std::string without(const std::string& text) const { return erase(text, in_entry()); }

 private:
  Shape shape_;
};

/// JSON, with comments and trailing commas.
class JsonFormat final : public Format {
 public:
  using Format::Format;

  [[nodiscard]] Value get(const std::string& text, const Keys& keys) const override;
  [[nodiscard]] std::optional<std::string> spelling(const std::string& text, const Keys& keys) const override;
  [[nodiscard]] std::string set(const std::string& text, const Keys& keys,
                                const std::string& spelling) const override;
  [[nodiscard]] std::string erase(const std::string& text, const Keys& keys) const override;
  [[nodiscard]] bool is_fragile(const std::string& text) const override;
};

/// TOML. It can add only keys that need no quotes.
class TomlFormat final : public Format {
 public:
  using Format::Format;

  [[nodiscard]] Value get(const std::string& text, const Keys& keys) const override;
  [[nodiscard]] std::optional<std::string> spelling(const std::string& text, const Keys& keys) const override;
  [[nodiscard]] std::string set(const std::string& text, const Keys& keys,
                                const std::string& spelling) const override;
  [[nodiscard]] std::string erase(const std::string& text, const Keys& keys) const override;
  [[nodiscard]] bool is_fragile(const std::string& text) const override;
};

/// A string, or a list of them on one line, in the syntax that JSON and TOML share.
std::string literal(const std::string& text);
std::string literal(const Words& texts);

/// The line ending that `text` uses.
std::string line_ending(std::string_view text);

}  // namespace server::setup
