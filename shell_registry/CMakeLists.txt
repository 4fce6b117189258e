add_subdirectory(dialects)
add_subdirectory(pty)
add_subdirectory(terminal)
add_subdirectory(output)

add_layer(shell_registry
  console.cpp dispatcher.cpp environment.cpp escalation.cpp input_watch.cpp keyboard.cpp places.cpp
  registry.cpp roster.cpp session.cpp shell.cpp wait.cpp)
target_link_libraries(shell_registry PUBLIC output terminal PRIVATE dialects pty)
