#pragma once

#include <memory>

#include "shell_registry/host/host.hpp"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

namespace shell_registry {

std::unique_ptr<Host> make_posix_host(boost::asio::io_context& io);

}  // namespace shell_registry
