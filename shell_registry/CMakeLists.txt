add_subdirectory(dialects)

add_layer(terminal terminal)
target_link_libraries(terminal PUBLIC base PRIVATE PkgConfig::tsm)

add_layer(output output)
target_link_libraries(output PUBLIC terminal PRIVATE PkgConfig::re2)

# The core sees the interfaces in host/, and none of what implements them.
add_layer(core core driver input secrets host host/far call.hpp config.hpp errors.hpp findings.hpp observer.hpp
          requests.hpp results.hpp)
target_link_libraries(core PUBLIC dialects output terminal)

add_layer(shell_registry registry.?pp host/posix host/${SHELL_REGISTRY_SYSTEM} sandbox
          sandbox/${SHELL_REGISTRY_SYSTEM})
target_link_libraries(shell_registry
  PUBLIC core
  PRIVATE Boost::headers Boost::filesystem Threads::Threads $<TARGET_NAME_IF_EXISTS:Boost::process>)
