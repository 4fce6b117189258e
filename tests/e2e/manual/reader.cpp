#include "tests/e2e/manual/reader.hpp"

#include <csignal>

#include "base/strings.hpp"
#include "tests/support/harness/session.hpp"

namespace manual {

using harness::write_file;

Reader::Reader() {
  use_defaults();
  environment["PATH"] = (root / "bin").string() + ":" + environment["PATH"];
  environment["SSH_ASKPASS"] = root / "bin/askpass";
  // If an example fails before it has stopped its session, the session does not stay for an hour.
  environment["SHELL_REGISTRY_LINGER"] = "30";
  add_program(root / "bin/askpass", "echo 'open sesame'");
  // This stands in for ssh, whose server would need root. tests/e2e/far uses the real one.
  add_program(root / "bin/ssh", "cd && exec bash --norc -i");
  create_symlink(harness::built(), root / "bin/shell-registry");

  write_file(project_ / "config.ini", "[server]\nport = 8080\n");
  write_file(
      project_ / ".env",
      "PORT=3000\nPAYMENT_SECRET=q7Zr2LmX9vKp4TwB\nDATABASE_URL=postgres://shop:h8Gd3sVn5cYe@db/shop\n");
  // The build takes exactly as long as the call that starts it.
  write_file(project_ / "Makefile",
             "all:\n\t@echo compiling\n\t@until [ -e ../replied ]; do sleep 0.05; done\n\t@echo built\n");
  add_program(project_ / "migrate",
              "read -p 'Apply 3 migrations? [y/N] ' && [[ $REPLY == y ]] && echo Applied.");
  add_program(project_ / "unlock",
              R"(read -sp 'Passphrase: ' && [[ $REPLY == 'open sesame' ]] && printf '\nUnlocked.\n')");
  add_program(project_ / "web/serve", R"(echo "Listening on port $PORT"; exec sleep 600)");
  add_program(project_ / "check",
              "seq -f 'checking file %g of the 2000 in this project' 1499\n"
              "echo \"main.c:88:12: error: 'total' undeclared\"\n"
              "seq -f 'checking file %g of the 2000 in this project' 1500 2000\n"
              "exit 1");
}

std::string Reader::follow(const std::string& line, bool call_follows) {
  const std::string typed = line.substr(2);
  std::string shown;
  if (line.starts_with('>')) {
    shown = call_tool(typed);
  } else if (call_follows) {
    start_server(typed);
  } else {
    shown = guide::run_program(in_project(typed + " 2>&1")).output;
  }
  const auto machine = guide::run_program(in_project(R"sh(printf %s "$(id -un)@$(uname -n)")sh")).output;
  return base::replace_all(base::replace_all(shown, home.string(), "/home/me"), machine, "me@box");
}

void Reader::add_program(const std::filesystem::path& file, const std::string& script) const {
  write_file(file, "#!/bin/bash\n" + script + "\n");
  permissions(file, std::filesystem::perms::owner_all);
}

guide::Launch Reader::in_project(const std::string& command) const {
  auto program = launch({"/bin/sh", "-c", "exec " + command});
  program.directory = project_;
  return program;
}

void Reader::start_server(const std::string& command) {
  if (server_ != nullptr) harness::kill_unread(*server_, SIGKILL);
  server_ = &connect(in_project(command));
}

std::string Reader::call_tool(std::string_view call) {
  if (server_ == nullptr) start_server("shell-registry --brief");
  const std::string tool(base::take_until(call, ' '));
  auto result = server_->invoke(tool, harness::Json::parse(call));
  write_file(home / "replied", "");
  return std::move(result.text);
}

}  // namespace manual
