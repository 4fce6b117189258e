#pragma once

#include <map>

#include "shell_registry/sandbox/paths.hpp"

namespace shell_registry {

/// Maps the place of a hidden file, with its links resolved, to the copy that is shown there instead.
using StandIns = std::map<std::filesystem::path, std::filesystem::path>;

/// Writes copies of the user's files into `folder`, with what is not secret in them: the package managers'
/// settings, and if `with_public_keys`, what ssh and gpg need in order to have an agent sign. Nothing that
/// lies in `denied` is copied. Throws std::system_error.
StandIns make_stand_ins(const std::filesystem::path& folder, const Paths& denied, bool with_public_keys);

}  // namespace shell_registry
