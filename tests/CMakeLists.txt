# Optimising or instrumenting assertions triples their compile time, and tests nothing of the product.
if(NOT SHELL_REGISTRY_FUZZERS)
  add_compile_options(-O0 -fno-sanitize=all)
endif()

# add_suite(NAME FOLDER... [SLOW] LINK LIBRARY...) makes the Catch2 program test-NAME from the sources in
# those folders, and registers each of its cases with CTest as "NAME: CASE". A slow suite is left to
# scripts/check-all.
function(add_suite name)
  cmake_parse_arguments(PARSE_ARGV 1 suite SLOW "" LINK)
  list_sources(sources ${suite_UNPARSED_ARGUMENTS})
  add_executable(test-${name} ${sources})
  publish_headers(test-${name} PUBLIC ${sources})
  target_link_libraries(test-${name} PRIVATE test_main ${suite_LINK})
  if(suite_SLOW)
    set(labels LABELS slow)
  endif()
  catch_discover_tests(test-${name} TEST_PREFIX "${name}: " PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77 ${labels})
endfunction()

find_package(Catch2 REQUIRED)
include(${Catch2_DIR}/Catch.cmake)

add_subdirectory(support)
add_subdirectory(unit)
add_subdirectory(e2e)
add_suite(soak soak SLOW LINK harness)
if(SHELL_REGISTRY_FUZZERS)
  add_subdirectory(fuzz)
endif()
