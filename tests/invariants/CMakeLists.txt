# Under the sanitizers the guides run once, which is enough for them.
if(SHELL_REGISTRY_SANITIZE)
  return()
endif()

add_suite(invariants corpus_test.cpp metamorphic_test.cpp)
target_link_libraries(test-invariants PRIVATE guide_runner harness)
target_compile_definitions(test-invariants PRIVATE GUIDES_DIR="${PROJECT_SOURCE_DIR}/guides")
