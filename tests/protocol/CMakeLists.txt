add_layer(protocol_rig rig.cpp)
target_link_libraries(protocol_rig PUBLIC protocol)

add_suite(protocol approvals.cpp arguments.cpp calls.cpp framing.cpp revisions.cpp roots.cpp)
target_link_libraries(test-protocol PRIVATE protocol_rig)

if(SHELL_REGISTRY_FUZZERS)
  add_executable(fuzz-requests fuzz_requests.cpp)
  target_link_libraries(fuzz-requests PRIVATE protocol_rig server)
  target_link_options(fuzz-requests PRIVATE -fsanitize=fuzzer)
else()
  target_compile_options(protocol_rig PRIVATE -O0)
endif()
