add_subdirectory(pty)
add_subdirectory(terminal)
add_subdirectory(output)
