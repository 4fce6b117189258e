#pragma once

// The system that this process runs on. host/posix/ and host/windows/ implement it.

#include <memory>

#include "shell_registry/dialects/dialect.hpp"
#include "shell_registry/host/host.hpp"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

namespace shell_registry {

/// Throws std::system_error, which says what is missing, if this machine can't give the sandbox in `config`.
std::unique_ptr<Host> make_local_host(boost::asio::io_context& io, const Config& config);

Dialects local_dialects();

}  // namespace shell_registry
