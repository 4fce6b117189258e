add_subdirectory(dialects)

add_layer(terminal terminal)
target_link_libraries(terminal PUBLIC base PRIVATE PkgConfig::tsm)

add_layer(output output)
target_link_libraries(output PUBLIC terminal PRIVATE PkgConfig::re2)

add_layer(shell_registry . core driver input host host/posix host/linux sandbox)
target_link_libraries(shell_registry
  PUBLIC dialects output terminal
  PRIVATE Boost::headers Boost::filesystem Threads::Threads $<TARGET_NAME_IF_EXISTS:Boost::process>)
