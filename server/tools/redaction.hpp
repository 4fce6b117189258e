#pragma once

// --redact, for text that did not come through a shell's output: the library has redacted that.

#include <memory>

#include "server/render/reply.hpp"
#include "server/safety/question.hpp"
#include "shell_registry/config.hpp"

namespace server {

/// Knows the secrets in this process's environment.
std::shared_ptr<shell_registry::Secrets> secrets_of_this_process();

/// Covers directories, names and errors, and output from before its secret was known.
void redact(const shell_registry::Config& config, Reply& reply);

/// Only within words. The model can make any text a secret, and must not hide a command from the person so.
void redact(const shell_registry::Config& config, Question& question);

}  // namespace server
