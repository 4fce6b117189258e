foreach(subject commands background shells rules manifests)
  add_test(NAME integration-${subject} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${subject}.test.js)
  set_tests_properties(integration-${subject} PROPERTIES
    LABELS clients TIMEOUT 180 ENVIRONMENT SERVER=$<TARGET_FILE:shell-registry>)
endforeach()
