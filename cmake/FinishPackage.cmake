# CPack runs this on the staged files: it adds the libraries' notices, and compresses the man page.
cmake_minimum_required(VERSION 3.25)

if(NOT CPACK_SHELL_REGISTRY_LINKED_IN)
  message(FATAL_ERROR "Packages are made from a release build with static libraries: see contributing/releases.md.")
endif()
find_program(dpkg_query dpkg-query)
if(NOT dpkg_query)
  message(FATAL_ERROR "Packages are made on Debian or a derivative, whose copyright files supply the notices.")
endif()
set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)

file(MAKE_DIRECTORY ${share}/doc/shell-registry)
execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/../packaging/notices ${CPACK_SHELL_REGISTRY_LINKED_IN}
                OUTPUT_FILE ${share}/doc/shell-registry/copyright COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND gzip -9n ${share}/man/man1/shell-registry.1 COMMAND_ERROR_IS_FATAL ANY)
