# Beside posix/, a layer may have a folder for each system. Only this system's is built.
if(APPLE)
  set(SHELL_REGISTRY_SYSTEM darwin CACHE INTERNAL "")
else()
  set(SHELL_REGISTRY_SYSTEM linux CACHE INTERNAL "")
endif()

add_layer(base . posix ${SHELL_REGISTRY_SYSTEM})
target_link_libraries(base PRIVATE Boost::headers Iconv::Iconv Threads::Threads)
