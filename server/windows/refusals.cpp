// `list`, `attach` and sessions pass descriptors over Unix sockets, and have no counterpart on Windows.

#include <stdexcept>
#include <string>

#include "server/attach/attach_point.hpp"
#include "server/commands.hpp"
#include "server/session/front.hpp"

namespace server {
namespace {

[[noreturn]] void refuse_on_windows(const std::string& name, const std::string& instead) {
  throw std::runtime_error(name + " is not available on Windows. " + instead);
}

constexpr const char* without_sessions = "There, a server's shells end with it.";

}  // namespace

int run(const List& /*request*/) {
  refuse_on_windows("list", "Have the agent call list_active_shells.");
}

int run(const Attach& /*request*/) {
  refuse_on_windows("attach", "Use the live view, or --record.");
}

int run(const Stop& /*request*/) {
  refuse_on_windows("stop", without_sessions);
}

void session::run_front(const Options& /*options*/, void (* /*on_joined*/)()) {
  refuse_on_windows("--session", without_sessions);
}

std::unique_ptr<attach::AttachPoint> attach::make_attach_point(boost::asio::io_context& /*io*/,
                                                               Log& /*log*/) {
  return nullptr;
}

}  // namespace server
