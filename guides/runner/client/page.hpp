#pragma once

#include <optional>
#include <string>
#include <vector>

#include "guides/runner/client/client.hpp"

namespace guide {

/// What a host of MCP Apps declares.
[[nodiscard]] Json apps_capabilities();

/// Calls the tools of the live view as its page does, and keeps the text of the screen.
class Page {
 public:
  /// Calls show_terminal.
  explicit Page(Client& client, Json arguments = Json::object());

  /// Adds the token, the shell that is shown and its running command.
  [[nodiscard]] Json about_command(Json arguments = Json::object()) const;
  void press(const std::vector<std::string>& keys) {
    client_.call("view_keys", about_command({{"keys", keys}}));
  }

  /// Asks for the next frame. `take` gets the structured content of the answer.
  int begin_poll(Json arguments = Json::object());
  void take(Json answer);
  void poll(Json arguments = Json::object()) { take(client_.finish(begin_poll(std::move(arguments)))); }
  /// Polls until the screen has the text, and returns the screen. Throws Timeout.
  std::string sees(const std::string& text);

  [[nodiscard]] std::string screen() const;
  /// The latest frame.
  [[nodiscard]] const Json& frame() const { return frame_; }
  /// The shown shell's entry in that frame. Null if the shell has been closed.
  [[nodiscard]] Json tab() const;

  const std::string token;

 private:
  Client& client_;
  Json frame_ = {{"revision", 0}};
  std::vector<std::string> rows_;
};

}  // namespace guide
