#pragma once

namespace base {

/// Sets those of Windows' own variables that this process was started without, as a new login would have
/// them. Clients pass a server only a few, and without PATHEXT, for one, PowerShell finds no program by its
/// name. None of the user's own variables comes back, since the client may have withheld it on purpose.
void restore_system_variables();

}  // namespace base
