# What the server needs. The guide runner and the tests find their own.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Iconv REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(spdlog REQUIRED)
find_package(CLI11 REQUIRED)
pkg_check_modules(tsm REQUIRED IMPORTED_TARGET GLOBAL libtsm)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET GLOBAL re2)
# The headers alone, since the shared library is built for TOML 1.0.
find_path(toml_headers toml++/toml.h REQUIRED)
add_library(tomlplusplus::tomlplusplus INTERFACE IMPORTED)
target_include_directories(tomlplusplus::tomlplusplus INTERFACE ${toml_headers})

if(SHELL_REGISTRY_STATIC AND CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT SHELL_REGISTRY_SANITIZE)
  include(${CMAKE_CURRENT_LIST_DIR}/Static.cmake)
endif()

set(boost_components filesystem)
# Process v2 is header-only until Boost 1.86.
if(Boost_VERSION VERSION_GREATER_EQUAL 1.86)
  list(APPEND boost_components process)
endif()
find_package(Boost CONFIG REQUIRED COMPONENTS ${boost_components})
