add_layer(server
  advice.cpp approval.cpp destructive.cpp errors.cpp git.cpp hazards.cpp log.cpp manifests.cpp options.cpp
  output_resource.cpp render.cpp serve.cpp service.cpp simple_commands.cpp small_file.cpp text.cpp
  tool_support.cpp workspace.cpp
  attach/commands.cpp attach/gallery.cpp attach/own_terminal.cpp attach/rendezvous.cpp attach/survey.cpp
  attach/viewer.cpp attach/viewport.cpp attach/wire.cpp
  record/captions.cpp record/cast_file.cpp record/recorder.cpp record/recording.cpp
  tools/close_shell.cpp tools/create_shell.cpp tools/execute_shell_command.cpp
  tools/get_workspace_context.cpp tools/interrupt_shell.cpp tools/list_active_shells.cpp
  tools/read_shell_output.cpp tools/send_input_to_shell.cpp)
# These folders are part of this layer, so that a unity build reads Asio and JSON once for all of it.
foreach(part attach record)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${part} ${PROJECT_BINARY_DIR}/layers/server/server/${part} SYMBOLIC)
endforeach()
target_compile_definitions(server PRIVATE SHELL_REGISTRY_VERSION="${PROJECT_VERSION}")
target_link_libraries(server
  PUBLIC protocol pty shell_registry
  PRIVATE Boost::headers CLI11::CLI11 PkgConfig::re2 spdlog::spdlog_header_only tomlplusplus::tomlplusplus)

add_executable(shell-registry main.cpp)
target_link_libraries(shell-registry PRIVATE server)
