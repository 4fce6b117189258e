#include "tests/support/harness/session.hpp"

#include <algorithm>
#include <exception>
#include <iterator>
#include <utility>

#include "tests/support/catch.hpp"
#include "tests/support/harness/leftovers.hpp"

namespace harness {

SessionFixture::~SessionFixture() {
  for (const std::string& name : names_) {
    try {
      stop(name);
    } catch (const std::exception& failure) {
      FAIL_CHECK("a session could not be stopped: " << failure.what());
    }
  }
}

guide::Launch SessionFixture::session_server(std::vector<std::string> flags, const std::string& name) {
  names_.insert(name);
  // With a short linger, the session of a test that is killed does not stay for the default hour.
  flags.insert(flags.begin(), {"--session=" + name, "--no-rc", "--linger", "60"});
  return server(std::move(flags));
}

Client& SessionFixture::join(std::vector<std::string> flags, guide::ClientOptions options) {
  return connect(session_server(std::move(flags)), std::move(options));
}

guide::Finished SessionFixture::stop(const std::string& name) const {
  return guide::run_program(server({"stop", "--", name}));
}

pid_t SessionFixture::background() const {
  std::vector<leftovers::Process> found;
  // Retry, since a child of the background process has the same name between its fork and its exec.
  eventually("there is one background process", [&] {
    found = leftovers::processes(*this);
    std::erase_if(found, [](const auto& process) { return process.name != "shell-session"; });
    return found.size() == 1;
  });
  return found.front().pid;
}

void kill_unread(Client& server, int signal_number) {
  server.process().signal(signal_number);
  eventually("the server exits", [&] { return server.process().status().has_value(); });
}

void require_no_session_left(const guide::Scratch& scratch) {
  std::vector<std::string> left;
  const bool clean = guide::holds_within(Seconds(20), [&] {
    left = leftovers::process_names(scratch);
    for (const auto& folder : {scratch.tmp, scratch.home / ".local/state/shell-registry"})
      std::ranges::move(leftovers::files(folder), std::back_inserter(left));
    return left.empty();
  });
  CAPTURE(left);
  REQUIRE(clean);
}

}  // namespace harness
