#include <cstdio>
#include <exception>

#include "base/quoting.hpp"
#include "server/attach/commands.hpp"
#include "server/options/options.hpp"
#include "server/serve.hpp"
#include "server/session/stop.hpp"
#include "server/setup/doctor.hpp"
#include "server/setup/setup.hpp"

int main(int argc, char** argv) {
  try {
    const auto invocation = server::parse_command_line(argc, argv);
    if (const auto* options = std::get_if<server::Options>(&invocation)) {
      server::serve(*options);
      return 0;
    }
    if (std::holds_alternative<server::List>(invocation)) return server::attach::list_shells();
    if (const auto* attach = std::get_if<server::Attach>(&invocation))
      return server::attach::attach_to_shell(*attach);
    if (const auto* stop = std::get_if<server::Stop>(&invocation)) {
      server::session::stop_session(*stop);
      return 0;
    }
    if (const auto* setup = std::get_if<server::Setup>(&invocation))
      return server::setup::set_up_clients(*setup);
    if (const auto* doctor = std::get_if<server::Doctor>(&invocation))
      return server::setup::run_doctor(*doctor);
    const auto& exit = std::get<server::Exit>(invocation);
    std::fputs(exit.message.c_str(), exit.status == 0 ? stdout : stderr);
    return exit.status;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "shell-registry: %s\n", base::visible(error.what()).c_str());
    return 1;
  }
}
