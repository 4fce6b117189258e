find_package(rapidcheck REQUIRED)

add_suite(protocol protocol protocol/core protocol/stdio LINK protocol_support)
add_suite(terminal shell_registry/terminal LINK terminal)
add_suite(output shell_registry/output LINK output_support rapidcheck)
add_suite(network shell_registry/network LINK network Boost::headers Threads::Threads)
add_suite(registry shell_registry/core shell_registry/dialects shell_registry/driver shell_registry/fakes
          shell_registry/files shell_registry/host shell_registry/input shell_registry/secrets shell_registry/syntax
          LINK shell_registry)
add_suite(server server server/render server/safety server/setup server/workspace LINK setup tools harness protocol_support)

if(TARGET tsm-table)
  add_suite(libtsm packaging LINK PkgConfig::tsm)
  # The linker's map names each member that it has taken from an archive.
  set(title "libtsm: The server has none of its LGPL code")
  add_test(NAME ${title} COMMAND grep -F "libtsm.a(" ${PROJECT_BINARY_DIR}/shell-registry.map)
  set_tests_properties(${title} PROPERTIES FAIL_REGULAR_EXPRESSION shl-htable)
endif()
