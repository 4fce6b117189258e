# One layer, so that a unity build reads Asio and the JSON library once for all of it.
add_layer(server . attach record render safety session setup tools workspace)
target_compile_definitions(server PRIVATE SHELL_REGISTRY_VERSION="${PROJECT_VERSION}")
target_link_libraries(server
  PUBLIC protocol shell_registry
  PRIVATE Boost::headers CLI11::CLI11 PkgConfig::re2 spdlog::spdlog_header_only tomlplusplus::tomlplusplus)

add_executable(shell-registry main.cpp)
target_link_libraries(shell-registry PRIVATE server)
