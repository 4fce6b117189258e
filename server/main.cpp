#include <clocale>
#include <cstdio>
#include <exception>

#include "base/quoting.hpp"
#include "base/this_system.hpp"
#include "server/commands.hpp"
#include "server/setup/variables.hpp"
#include "shell_registry/registry.hpp"

int server::run(const Exit& exit) {
  std::fputs(exit.message.c_str(), exit.status == 0 ? stdout : stderr);
  return exit.status;
}

int server::run(const KeepShell& /*request*/) {
  return shell_registry::keep_shell();
}

int main(int argc, char** argv) try {
  if (const auto status = shell_registry::run_helper(argc, argv)) return *status;
  // Otherwise Windows' C runtime hands our UTF-8 to a console as bytes of that console's code page.
  if (base::on_windows) std::setlocale(LC_CTYPE, ".UTF8");
  server::setup::unset_variables_that_gemini_made_up();
  return std::visit([](const auto& request) { return server::run(request); },
                    server::parse_command_line(argc, argv));
} catch (const std::exception& error) {
  std::fprintf(stderr, "shell-registry: %s\n", base::visible(error.what()).c_str());
  return 1;
}
