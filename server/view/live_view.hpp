#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "protocol/call.hpp"
#include "server/dialog/dialogs.hpp"
#include "server/timer.hpp"
#include "server/view/frames.hpp"
#include "server/view/watch.hpp"

namespace server::view {

/// The server's side of the pages that one client shows. Each call of show_terminal makes a page, but only
/// one is live at a time. A host can't push to a page, so that one keeps a call open, which the next frame
/// answers. While there is no such call, nothing is followed and no timer runs.
class LiveView {
 public:
  struct Poll {
    std::string token;
    /// The tab that the person has chosen. Until there is one, the page follows the agent.
    std::optional<std::string> shell_id;
    /// The revision that the page has.
    int since = 0;
    /// The person wants this page to be the live one again.
    bool resume = false;
  };

  LiveView(boost::asio::io_context& io, shell_registry::Registry& registry, const Redaction& redaction,
           Dialogs& dialogs);

  /// Returns the token of a new page, which takes the place of the live one.
  std::string open_page(std::optional<std::string> shell_id);
  /// Whether this process has given out that token. A reopened chat mounts the pages of an earlier one.
  [[nodiscard]] bool knows(const std::string& token) const;
  void poll(const Poll& request, const mcp::ToolCall& call);
  /// Answers the open call, so that it does not keep the server from exiting.
  void end();

  /// The shell's mirror, whose terminal modes say which bytes a key sends. `shells` is as for
  /// `Watch::look_at`.
  Mirror* mirror_for_typing(const std::string& shell_id,
                            const std::vector<shell_registry::ShellInfo>& shells);
  /// Call this with the bytes that the page has typed into that shell.
  void on_typed(std::string_view bytes);

  shell_registry::Registry& registry;
  const Redaction& redaction;
  Dialogs& dialogs;

 private:
  /// The server keeps a page's choice of shell, since a host may unload a page that has scrolled away.
  struct Page {
    std::string token;
    std::optional<std::string> chosen_shell;
  };
  struct OpenPoll {
    mcp::ToolCall call;
    int since;
  };

  Watch& watch();
  void on_change();
  void look();
  [[nodiscard]] mcp::Json next_frame(const std::vector<shell_registry::ShellInfo>& shells);
  void answer(mcp::Json&& frame);

  /// The last page is the live one.
  std::deque<Page> pages_;
  std::optional<OpenPoll> poll_;
  std::optional<Watch> watch_;
  std::string shown_shell_;
  Frames frames_;
  shell_registry::Time looked_;
  shell_registry::Time typed_;
  bool has_ended_ = false;
  Timer timer_;
};

}  // namespace server::view
