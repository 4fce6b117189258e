# Optimising or instrumenting assertions triples their compile time, and tests nothing of the product.
if(NOT SHELL_REGISTRY_FUZZERS)
  add_compile_options(-O0 -fno-sanitize=all)
endif()

add_subdirectory(support)

# add_suite(NAME SOURCE...) makes the Catch2 program test-NAME, and registers it with CTest.
function(add_suite name)
  add_executable(test-${name} ${ARGN})
  target_link_libraries(test-${name} PRIVATE test_main)
  add_test(NAME ${name} COMMAND test-${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM suites REPLACE "/CMakeLists.txt" "")
list(REMOVE_ITEM suites support)
foreach(suite IN LISTS suites)
  add_subdirectory(${suite})
endforeach()
