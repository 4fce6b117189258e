cmake_minimum_required(VERSION 3.25)
project(shell-registry VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "MCP server that gives an AI agent persistent, PTY-backed shells")

option(SHELL_REGISTRY_TESTS "Build the tests" OFF)
option(SHELL_REGISTRY_GUIDES "Build the guide runner" ${SHELL_REGISTRY_TESTS})
option(SHELL_REGISTRY_FUZZERS "Build the libFuzzer targets (needs clang)" OFF)
option(SHELL_REGISTRY_SANITIZE "Build with ASan and UBSan" OFF)
option(SHELL_REGISTRY_STATIC "In a release build, link all but glibc statically if that is possible" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

add_subdirectory(base)
add_subdirectory(protocol)
add_subdirectory(shell_registry)
add_subdirectory(server)
target_link_options(shell-registry PRIVATE ${static_runtime})

add_subdirectory(guides/runner)
add_subdirectory(bench EXCLUDE_FROM_ALL)

include(cmake/Install.cmake)
include(cmake/Package.cmake)

if(SHELL_REGISTRY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(SHELL_REGISTRY_LINT)
  include(cmake/Lint.cmake)
endif()
