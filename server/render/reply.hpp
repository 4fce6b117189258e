#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "protocol/jsonrpc.hpp"
#include "server/render/notes.hpp"

namespace server {

/// A tool's result before it is sent. Clients show a model the text or the fields, so each is complete alone.
struct Reply {
  std::string text;
  mcp::Json fields;

  /// Starts a new line of the text, unless one has just ended.
  void add_line(std::string_view line);
  /// Adds them to both forms.
  void add_notes(const Notes& notes);
};

}  // namespace server
