# These need `npm ci` in this folder, which scripts/test runs.
foreach(client sdk stateless inspector)
  add_test(NAME client-${client} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${client}.test.js)
  set_tests_properties(client-${client} PROPERTIES
    LABELS clients TIMEOUT 180 SKIP_RETURN_CODE 77 ENVIRONMENT SERVER=$<TARGET_FILE:shell-registry>)
endforeach()
