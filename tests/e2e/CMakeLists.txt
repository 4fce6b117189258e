add_subdirectory(clients)
add_subdirectory(install)
add_subdirectory(integrations)

add_suite(shells shells LINK harness)
add_suite(programs programs LINK harness)
add_suite(machines machines far LINK harness)
add_suite(pinentry pinentry machines/machine.?pp SLOW LINK harness)
add_suite(oversight oversight LINK harness serving)
add_suite(toolchains toolchains oversight/isolate_fixture.?pp SLOW LINK harness)
add_executable(stand-in-codex oversight/launcher/stand_in_codex.cpp)
target_link_libraries(stand-in-codex PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(test-oversight stand-in-codex)
add_suite(sessions sessions LINK harness serving)
add_suite(tools tools setup LINK harness)
target_compile_definitions(test-tools PRIVATE HELLO_FILE="${PROJECT_SOURCE_DIR}/guides/hello.jsonl"
                                              BUNDLE_MANIFEST="${PROJECT_SOURCE_DIR}/packaging/bundle/manifest.json")

add_suite(manual manual oversight/isolate_fixture.?pp LINK guide_format harness options PkgConfig::re2)
target_compile_definitions(test-manual PRIVATE PROJECT_DIR="${PROJECT_SOURCE_DIR}")

add_test(NAME launcher COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/release/check-launcher)

add_layer(asciicast replay/asciicast.?pp)
target_link_libraries(asciicast PUBLIC guide_format)
add_executable(replay replay/replay.cpp)
target_link_libraries(replay PRIVATE asciicast)
add_suite(replay replay/recordings.cpp LINK asciicast harness)
target_compile_definitions(test-replay PRIVATE RECORDINGS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/replay/recordings")
add_dependencies(test-replay replay)

add_suite(runner guides LINK guide_format harness)
target_compile_definitions(test-runner PRIVATE FIXTURES_DIR="${CMAKE_CURRENT_SOURCE_DIR}/guides/fixtures")
add_dependencies(test-runner shell-registry-guide)

foreach(suite tools replay runner)
  target_compile_definitions(test-${suite} PRIVATE RELEASED_DIR="${CMAKE_CURRENT_SOURCE_DIR}/released")
endforeach()

# The scenarios mostly wait, so more of them fit than there are cores.
add_test(NAME guides COMMAND shell-registry-guide --parallel 4 --output ${PROJECT_BINARY_DIR}/guide-reports
                             ${PROJECT_SOURCE_DIR}/guides)
set_tests_properties(guides PROPERTIES TIMEOUT 600)

# Under the sanitizers the guides run once, which is enough for them.
if(NOT SHELL_REGISTRY_SANITIZE)
  add_suite(invariants invariants LINK guide_scenarios harness)
  add_suite(corpus corpus SLOW LINK harness tools)
  target_compile_definitions(test-corpus PRIVATE CLIENTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/clients")
  add_suite(reruns reruns SLOW LINK guide_scenarios harness)
  foreach(suite invariants reruns)
    target_compile_definitions(test-${suite} PRIVATE GUIDES_DIR="${PROJECT_SOURCE_DIR}/guides")
  endforeach()
endif()
