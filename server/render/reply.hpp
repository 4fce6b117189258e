#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "protocol/call.hpp"
#include "server/render/notes.hpp"

namespace server {

/// A tool's result before it is sent. Clients show a model the text or the fields, so each is complete alone.
struct Reply {
  /// The server's own words, such as the status line. There is no blank line in them.
  std::string text;
  mcp::Json fields;
  /// What a program wrote. It may imitate the server's words, so a renderer never puts it between them.
  std::string output;
  std::optional<mcp::Image> image;

  /// Starts a new line of `text`.
  void add_line(std::string_view line);
  /// Adds the notes to `fields`, from which `text_with_notes` also takes them.
  void add_notes(const Notes& notes);
  /// `text`, and a line for each note.
  [[nodiscard]] std::string text_with_notes() const;
};

/// One line in square brackets, which nothing in `words` can close: a bracket without a partner is escaped.
[[nodiscard]] std::string bracketed(std::string_view words);

/// A name for a line whose parts are set apart by "|", which can't add a line or a part of its own.
[[nodiscard]] std::string as_part(std::string_view name);

}  // namespace server
