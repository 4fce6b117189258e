#pragma once

// What a server asks of the system about its own process. server/posix/ and server/windows/ implement it.

#include <functional>
#include <memory>
#include <string>

#include <boost/asio/io_context.hpp>

namespace server {

/// Call this before anything is opened. Throws std::runtime_error if there is no stdout, or the system is too
/// old.
void prepare_process();

bool is_stdin_a_terminal();

/// Runs `stop` on the loop when the system or a person asks this process to end, for as long as the result is
/// kept.
[[nodiscard]] std::shared_ptr<void> on_stop_request(boost::asio::io_context& io,
                                                    std::function<void(const std::string& reason)> stop);

}  // namespace server
