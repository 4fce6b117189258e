#include "server/own_process.hpp"

#include <chrono>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <utility>

#include <boost/asio/post.hpp>

#include "base/windows/handle.hpp"
#include "base/windows/system_variables.hpp"

namespace server {
namespace {

/// Windows allows five seconds after a console has been closed.
constexpr std::chrono::seconds time_to_clean_up{4};

/// A console's handler has no argument of ours, and runs on a thread of its own.
struct StopListener {
  std::mutex mutex;
  std::function<void(const char* reason)> post_stop;
};

StopListener& stop_listener() {
  // Never destroyed, since the handler's thread may outlast the static objects.
  static auto* const listener = new StopListener;
  return *listener;
}

BOOL WINAPI on_console_event(DWORD event) {
  const bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
  {
    const std::scoped_lock lock(stop_listener().mutex);
    if (!stop_listener().post_stop) return FALSE;
    stop_listener().post_stop(is_key ? "Ctrl+C or Ctrl+Break" : "the console is closing");
  }
  // After any other event, the process is ended as soon as this returns.
  if (!is_key) std::this_thread::sleep_for(time_to_clean_up);
  return TRUE;
}

void set_stop_listener(std::function<void(const char*)> post_stop) {
  const std::scoped_lock lock(stop_listener().mutex);
  stop_listener().post_stop = std::move(post_stop);
}

}  // namespace

void prepare_process() {
  // An older Windows ignores the manifest's code page, and paths would be mangled.
  if (::GetACP() != CP_UTF8) throw std::runtime_error("this needs Windows 10 version 1903 or later");
  if (::GetFileType(::GetStdHandle(STD_OUTPUT_HANDLE)) == FILE_TYPE_UNKNOWN)
    throw std::runtime_error("stdout is closed");
  // A child that inherited the client's pipes would keep them open after our end.
  for (const DWORD standard : {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE})
    ::SetHandleInformation(::GetStdHandle(standard), HANDLE_FLAG_INHERIT, 0);
  base::restore_system_variables();
}

bool is_stdin_a_terminal() {
  DWORD mode = 0;
  return ::GetConsoleMode(::GetStdHandle(STD_INPUT_HANDLE), &mode) != FALSE;
}

std::shared_ptr<void> on_stop_request(boost::asio::io_context& io,
                                      std::function<void(const std::string&)> stop) {
  base::checked(::SetConsoleCtrlHandler(on_console_event, TRUE), "watching the console");
  set_stop_listener([&io, stop = std::move(stop)](const char* reason) {
    boost::asio::post(io, std::bind_front(stop, reason));
  });
  return {nullptr, [](void*) { set_stop_listener(nullptr); }};
}

}  // namespace server
