#pragma once

#include <initializer_list>
#include <memory>
#include <string>

#include "shell_registry/secrets/redactor.hpp"

namespace shell_registry::testing {

std::shared_ptr<Secrets> made_up_secrets();

/// Checks that `bytes` are redacted to `wanted` when fed whole, split in two at every
/// place, and a byte at a time.
void check_redacted(const std::string& bytes, const std::string& wanted);
void check_kept(std::initializer_list<std::string> texts);

/// Letters and digits that look random.
std::string token_body(std::size_t length);
/// The text with each placeholder replaced by its secret.
std::string restored(Secrets& secrets, std::string_view text);

}  // namespace shell_registry::testing
