# Cross-compiles with zig. packaging/compile sets ZIG to the program, and ZIG_TARGET to a target such as
# aarch64-linux-musl.
if(ZIG_TARGET MATCHES "macos")
  set(CMAKE_SYSTEM_NAME Darwin)
  # CMake insists on this tool, which only shared libraries need.
  set(CMAKE_INSTALL_NAME_TOOL /bin/false)
elseif(ZIG_TARGET MATCHES "windows")
  set(CMAKE_SYSTEM_NAME Windows)
  # CMake would look for windres. ZigExecutable.cmake runs zig's own resource compiler.
  set(CMAKE_RC_COMPILER /bin/false)
else()
  set(CMAKE_SYSTEM_NAME Linux)
endif()
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR ${ZIG_TARGET})

set(CMAKE_C_COMPILER ${ZIG} cc -target ${ZIG_TARGET})
set(CMAKE_CXX_COMPILER ${ZIG} c++ -target ${ZIG_TARGET})
foreach(language IN ITEMS C CXX)
  # CMake would identify the compiler by linking a program, for which zig spends minutes on a debug runtime.
  set(CMAKE_${language}_COMPILER_ID_RUN ON)
  set(CMAKE_${language}_COMPILER_FORCED ON)
  set(CMAKE_${language}_COMPILER_ID Clang)
  set(CMAKE_${language}_COMPILER_VERSION 20.1)
  set(CMAKE_${language}_COMPILER_FRONTEND_VARIANT GNU)
  set(CMAKE_${language}_STANDARD_COMPUTED_DEFAULT 17)
  set(CMAKE_${language}_EXTENSIONS_COMPUTED_DEFAULT ON)
  # Unlike clang, zig turns on debug information and UBSan unasked.
  set(CMAKE_${language}_FLAGS_INIT "-g0 -fno-sanitize=undefined -ffunction-sections -fdata-sections")
  # zig has a cache of its own.
  set(CMAKE_${language}_COMPILER_LAUNCHER "")
endforeach()
