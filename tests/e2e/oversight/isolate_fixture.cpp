#include "tests/e2e/oversight/isolate_fixture.hpp"

#include <filesystem>
#include <utility>

#include <linux/landlock.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/support/catch.hpp"

namespace harness {

bool can_isolate() {
  const guide::Launch trial{{"sh", "-c", "bwrap --unshare-user --unshare-net --ro-bind / / true"}};
  if (syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION) >= 6 &&
      guide::run_program(trial).status == 0) {
    return true;
  }
  skip("this needs Linux 6.12, bubblewrap and user namespaces");
  return false;
}

OrdinaryUser::OrdinaryUser() {
  std::filesystem::copy_file(built(), program);
  write_file(home / ".gitconfig", "[user]\nname = n\nemail = e\n[protocol \"file\"]\nallow = always\n");
  if (geteuid() != 0) return;
  const auto id = static_cast<uid_t>(40'000 + getpid() % 20'000);
  give_to(user_.emplace(guide::User{id, id}));
}

guide::Launch OrdinaryUser::server_launch(std::vector<std::string> flags) const {
  flags.insert(flags.begin(), {program, "--no-rc", "--timeout", "45"});
  guide::Launch made = launch(std::move(flags));
  made.user = user_;
  return made;
}

Client& OrdinaryUser::start_server(std::vector<std::string> flags) {
  return connect(server_launch(std::move(flags)));
}

std::string OrdinaryUser::outside(const std::string& command) {
  if (unconfined_ == nullptr) unconfined_ = &start_server({});
  return output_of(*unconfined_, command, {{"cwd", work}});
}

void OrdinaryUser::require_stopped(Client& confined, const std::vector<std::string>& commands) {
  for (const std::string& command : commands) failure_of(confined, command);
  for (const std::string& command : commands) outside(command);
}

std::string output_of(Client& server, const std::string& command, const Json& arguments) {
  INFO(command);
  return has(server.run(command, arguments), {{"exitCode", 0}}).at("output");
}

Json failure_of(Client& server, const std::string& command, const Json& arguments) {
  Json result = server.run(command, arguments);
  INFO(command << " gave " << result);
  REQUIRE(result.value("exitCode", 0) != 0);
  return result;
}

}  // namespace harness
