#include "server/own_process.hpp"

#include <csignal>
#include <stdexcept>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include <boost/asio/signal_set.hpp>

#include "base/own_process.hpp"
#include "base/posix/open_descriptors.hpp"

namespace server {

void prepare_process() {
  // If a standard descriptor were closed, the next file to be opened would get its number.
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(standard, F_GETFD) >= 0) continue;
    if (standard == STDOUT_FILENO) throw std::runtime_error("stdout is closed");
    open("/dev/null", O_RDWR);
  }
  base::survive_failed_writes();
  base::raise_descriptor_limit();
}

bool is_stdin_a_terminal() {
  return isatty(STDIN_FILENO) != 0;
}

std::shared_ptr<void> on_stop_request(boost::asio::io_context& io,
                                      std::function<void(const std::string&)> stop) {
  auto signals = std::make_shared<boost::asio::signal_set>(io, SIGTERM, SIGINT, SIGHUP);
  signals->async_wait([stop = std::move(stop)](boost::system::error_code cancelled, int number) {
    if (!cancelled) stop("signal " + std::to_string(number));
  });
  return signals;
}

}  // namespace server
