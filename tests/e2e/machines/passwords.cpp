// Real programs that ask for a password while the terminal is raw.

#include "tests/e2e/machines/machine.hpp"
#include "tests/support/harness/sshd.hpp"

namespace machines {
namespace {

void require_unrecorded(Client& server, const std::filesystem::path& casts, const std::string& password) {
  const std::string recording = read_file(*std::filesystem::directory_iterator(casts));
  for (const std::string& text : {recording, Json(server.received()).dump()})
    CHECK_THAT(text, mentions("assword") && !mentions(password));
}

}  // namespace

TEST_CASE("A password is hidden at sudo's starred prompt, and behind sudo's own terminal") {
  if (!installed({"/usr/bin/sudo"}) || !GuestMachine::possible()) return;
  GuestMachine t;
  write_file(t.root / "etc/sudoers", read_file(t.root / "etc/sudoers") + "Defaults pwfeedback, use_pty\n");
  auto& server = t.start_as_guest({"--record", t.home / "casts"});
  has(server.run("sudo bash -c 'read -rsp \"Inner password: \" a; echo ${#a}'"), {{"secret", true}});
  server.send(GuestMachine::password, {{"waitFor", "Inner password: $"}});
  has(server.read({{"timeoutSeconds", 30}}), {{"prompt", "Inner password: "}, {"secret", true}});
  says(server.send("hunter22", {{"waitFor", "no such line"}})["output"], {"8"});
  require_unrecorded(server, t.home / "casts", GuestMachine::password);
  require_unrecorded(server, t.home / "casts", "hunter22");
}

TEST_CASE("The dialog answers a prompt on ssh's far side, and names that machine") {
  if (!installed({harness::Sshd::program, "/usr/bin/ssh"})) return;
  const harness::Sshd sshd;
  Machine t;
  write_file(t.home / "dialog", "#!/bin/sh\nprintf %s \"$1\" >~/shown; echo hunter22\n");
  permissions(t.home / "dialog", std::filesystem::perms::owner_all);
  auto& server = t.start({"--record", t.home / "casts", "--askpass", "~/dialog", "--via", sshd.ssh_line()});
  // The first hides the answer, and the second echoes it.
  const std::string command =
      GENERATE("read -rsp", "read -rp") + std::string(" Password: a; echo; echo length ${#a}");
  const Json asked = has(server.run(command), {{"status", "waiting-for-input"}});
  const Json answered = server.call("send_input_to_shell", {{"shellId", "shell-1"}, {"askUser", true}});
  says(answered["output"], {"length 8"});
  says(read_file(t.home / "shown"), {"Command: " + command, "On: " + asked.value("inside", "nowhere")});
  require_unrecorded(server, t.home / "casts", "hunter22");
}

TEST_CASE("A password is hidden at a prompt on ssh's far side") {
  if (!installed({harness::Sshd::program, "/usr/bin/ssh"})) return;
  const harness::Sshd sshd;
  Machine t;
  auto& server = t.start({"--record", t.home / "casts"});
  server.run(sshd.ssh_line({"-t"}, "bash -c 'read -rsp Password: a; echo length ${#a}'"),
             {{"waitFor", "^Password:"}});
  has(server.read({{"timeoutSeconds", 30}}), {{"status", "waiting-for-input"}, {"secret", true}});
  has(server.send("hunter22", {{"waitFor", "length 8"}}), {{"matched", true}});
  require_unrecorded(server, t.home / "casts", "hunter22");
}

}  // namespace machines
