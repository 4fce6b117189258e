add_suite(server
  confirm.cpp destructive.cpp manifests.cpp options.cpp rendering.cpp tools.cpp transport.cpp workspace.cpp)
target_link_libraries(test-server PRIVATE server harness protocol_rig)
target_compile_definitions(test-server PRIVATE HELLO_FILE="${PROJECT_SOURCE_DIR}/guides/hello.jsonl")
