#pragma once

// What the executable can be asked to do. Each returns the exit status, or throws what went wrong.

#include "server/options/options.hpp"

namespace server {

/// Serves MCP on stdio until the input is answered, the output is closed, or a signal says to stop.
int run(Options options);
int run(const List& request);
int run(const Attach& request);
/// Returns once the session and all its processes are gone.
int run(const Stop& request);
/// A client that fails does not stop the others.
int run(const Setup& request);
/// Prints a line for each check.
int run(const Doctor& request);
int run(const KeepShell& request);
/// Prints the message.
int run(const Exit& exit);

}  // namespace server
