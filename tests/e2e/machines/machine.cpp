#include "tests/e2e/machines/machine.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>

#include <unistd.h>

namespace machines {
namespace {

namespace fs = std::filesystem;

/// What crypt(3) makes of GuestMachine::password.
constexpr const char* password_hash =
    "$6$tests$mk55SVc5qwwR1S85pDrre0bwb3ZakXQKiiP6yCwNpKpLcXjWGqJgilNAxKs97d3017WglewAMARQ9EHjEUedO/";

/// Run in the folder that holds the guest's system files. sshd and sudo write under /run and /var/log.
constexpr const char* own_system_files = R"(
  for file in passwd group shadow sudoers; do
    if [ -e /etc/$file ]; then mount --bind $file /etc/$file; fi
  done
  mount -n -t tmpfs -o mode=755 none /var/log
  mount -n -t tmpfs -o mode=755 none /run
)";

/// A user id that nobody else has, not even another test run, since the limit on processes counts by user.
guide::User unused_user() {
  const auto id = static_cast<uid_t>(40'000 + getpid() % 20'000);
  return {id, id};
}

}  // namespace

std::vector<pid_t> Machine::pids() const {
  std::ifstream file(work / "pids");
  return {std::istream_iterator<pid_t>(file), {}};
}

void Machine::require_nothing_left() const {
  Words left;
  const bool clean = guide::holds_within(guide::Seconds(20), [&] {
    left = leftovers::process_names(*this);
    std::ranges::move(leftovers::files(tmp), std::back_inserter(left));
    std::error_code gone;
    for (const std::string& path : leftovers::files(home))
      if (fs::is_socket(path, gone)) left.push_back(path);
    return left.empty() && std::ranges::none_of(pids(), alive);
  });
  CAPTURE(left);
  REQUIRE(clean);
}

bool GuestMachine::possible() {
  const guide::Launch trial{
      {"sh", "-c", "unshare --mount mount -n -t tmpfs none /run && chown 60000 /dev/stdin"}};
  if (geteuid() == 0 && guide::run_program(trial).status == 0) return true;
  skip("this needs root, and a mount namespace");
  return false;
}

GuestMachine::GuestMachine() : user(unused_user()) {
  fs::copy_file(harness::built(), program);
  give_to(user);

  const std::string name = user_name;
  const std::string id = std::to_string(user.uid);
  const fs::path etc = root / "etc";
  write_file(etc / "passwd", "root:x:0:0::/:/bin/sh\nsshd:x:100:100::/run/sshd:/bin/false\n" + name +
                                 ":x:" + id + ":" + id + "::" + home.string() + ":/bin/bash\n");
  write_file(etc / "group", "root:x:0:\ntty:x:5:\n" + name + ":x:" + id + ":\n");
  write_file(etc / "shadow", "root:*:::::::\n" + name + ":" + password_hash + ":::::::\n");
  write_file(etc / "sudoers",
             "Defaults !fqdn, !lecture, !syslog, !pam_session\n" + name + " ALL=(ALL) ALL\n");
  fs::permissions(etc / "sudoers", fs::perms::owner_read);
}

guide::Launch GuestMachine::as_root(Words command, const std::string& mounts) const {
  const std::string script = "cd ../etc" + (own_system_files + mounts) + "\ncd ../work; exec \"$@\"";
  command.insert(command.begin(), {"unshare", "--mount", "sh", "-ec", script, "sh"});
  return launch(std::move(command));
}

Client& GuestMachine::start_as_guest(Words flags, const std::string& mounts) {
  flags.insert(flags.begin(),
               {"setpriv", "--reuid", user_name, "--regid", user_name, "--clear-groups", program});
  return connect(as_root(std::move(flags), mounts));
}

void GuestMachine::limit(pid_t pid, const std::string& resource, long value) const {
  const auto finished = guide::run_program({.command = {"prlimit", "--pid", std::to_string(pid),
                                                        "--" + resource + "=" + std::to_string(value) + ":"},
                                            .user = user});
  CAPTURE(finished.errors);
  REQUIRE(finished.status == 0);
}

bool installed(std::initializer_list<fs::path> files) {
  const auto* missing = std::ranges::find_if(files, [](const fs::path& file) { return !fs::exists(file); });
  if (missing != files.end()) skip(missing->string() + " is not installed");
  return missing == files.end();
}

void require_working(Client& server, const std::string& id) {
  const Json shell{{"shellId", id}};
  has(server.run("kept=yes; printf 'a\\tb'; sh -c 'exit 7'", shell),
      {{"output", "a\tb"}, {"exitCode", 7}, {"notes", nullptr}});
  has(server.run("read answer", shell), {{"status", "waiting-for-input"}, {"output", ""}});
  has(server.send("typed", shell), {{"exitCode", 0}});
  has(server.run("head -n 1; echo late", shell), {{"status", "waiting-for-input"}});
  has(server.call("interrupt_shell", shell), {{"status", "interrupted"}, {"output", ""}});
  has(server.run("echo $kept $answer", shell),
      {{"output", "yes typed\n"}, {"exitCode", 0}, {"notes", nullptr}});
}

}  // namespace machines
