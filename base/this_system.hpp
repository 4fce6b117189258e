#pragma once

// For rules and wording that differ between systems. Such code compiles everywhere, so one system's tests can
// cover another's. Code that calls the system goes in a folder of that system's name instead.

namespace base {

enum class System { gnu_linux, macos, windows };

#if defined(_WIN32)
inline constexpr System this_system = System::windows;
#elif defined(__APPLE__)
inline constexpr System this_system = System::macos;
#else
inline constexpr System this_system = System::gnu_linux;
#endif

inline constexpr bool on_windows = this_system == System::windows;

}  // namespace base
