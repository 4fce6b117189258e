add_compile_definitions(SHELL_REGISTRY_VERSION="${PROJECT_VERSION}")

# spdlog brings fmt, which all of the server's wording uses.
add_layer(server_base limits.hpp USES protocol shell_registry spdlog::spdlog_header_only)
add_layer(safety safety USES server_base PRIVATE PkgConfig::re2)
add_layer(options options commands.hpp USES server_base PRIVATE safety CLI11::CLI11)
add_layer(render render USES server_base PRIVATE PkgConfig::re2)
add_layer(log log.?pp USES options PRIVATE render)
add_layer(tools tools workspace USES log render safety PRIVATE PkgConfig::re2 tomlplusplus::tomlplusplus)
add_layer(ipc ipc USES log Boost::headers)
add_layer(oversight attach record USES ipc PRIVATE render)
add_layer(serving parts.?pp serve.cpp session USES oversight tools)
add_layer(setup setup USES options PRIVATE render Boost::headers tomlplusplus::tomlplusplus)

add_executable(shell-registry main.cpp)
target_link_libraries(shell-registry PRIVATE serving setup)
