# A sanitized library links only into a sanitized program.
if(SHELL_REGISTRY_SANITIZE)
  return()
endif()

add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}
                              "$<BOOL:${static_runtime}>"
                              -G ${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                              "-DCMAKE_EXE_LINKER_FLAGS=${CMAKE_EXE_LINKER_FLAGS}"
                              -DBoost_DIR=${Boost_DIR} -Dnlohmann_json_DIR=${nlohmann_json_DIR})
set_tests_properties(install PROPERTIES LABELS install TIMEOUT 600)
