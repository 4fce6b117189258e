#pragma once

#include <set>
#include <string>
#include <vector>

#include "tests/support/harness/fixture.hpp"

namespace harness {

/// Scratch folders whose sessions are stopped in the end.
class SessionFixture : public Fixture {
 public:
  ~SessionFixture();

  /// How `join` would start a server, to be changed and passed to `connect`.
  [[nodiscard]] guide::Launch session_server(std::vector<std::string> flags = {},
                                             const std::string& name = "work");
  Client& join(std::vector<std::string> flags = {}, guide::ClientOptions options = {});
  guide::Finished stop(const std::string& name = "work") const;
  /// Requires that there is exactly one background process.
  [[nodiscard]] pid_t background() const;

 private:
  std::set<std::string> names_;
};

/// Sends a signal, and waits for the exit without reading any of the server's output.
void kill_unread(Client& server, int signal_number);

/// Waits until no process has this home, and neither the TMPDIR nor the socket folder holds a file.
void require_no_session_left(const guide::Scratch& scratch);

}  // namespace harness
