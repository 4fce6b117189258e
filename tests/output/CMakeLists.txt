find_package(rapidcheck REQUIRED)

add_layer(output_checks invariants.cpp scratch_store.cpp)
target_link_libraries(output_checks PUBLIC output PRIVATE Boost::headers)

add_suite(output properties.cpp reading.cpp spool.cpp watch.cpp)
target_link_libraries(test-output PRIVATE output_checks rapidcheck)

if(SHELL_REGISTRY_FUZZERS)
  add_executable(fuzz-output fuzz.cpp)
  target_link_libraries(fuzz-output PRIVATE output_checks)
  target_link_options(fuzz-output PRIVATE -fsanitize=fuzzer)
endif()
