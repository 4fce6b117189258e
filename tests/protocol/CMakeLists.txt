add_layer(protocol_rig rig.cpp)
target_link_libraries(protocol_rig PUBLIC protocol)

add_suite(protocol approvals.cpp arguments.cpp calls.cpp framing.cpp revisions.cpp roots.cpp)
target_link_libraries(test-protocol PRIVATE protocol_rig)

if(SHELL_REGISTRY_FUZZERS)
  # Linking `server` would instrument the whole product for the sake of these four files.
  set(readers destructive.cpp hazards.cpp simple_commands.cpp text.cpp)
  list(TRANSFORM readers PREPEND ${PROJECT_SOURCE_DIR}/server/)
  add_executable(fuzz-requests fuzz_requests.cpp ${readers})
  target_include_directories(fuzz-requests PRIVATE $<TARGET_PROPERTY:server,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(fuzz-requests PRIVATE protocol_rig Boost::headers)
  target_link_options(fuzz-requests PRIVATE -fsanitize=fuzzer)
endif()
