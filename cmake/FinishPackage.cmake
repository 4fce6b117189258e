# CPack runs this on the staged files: it adds the libraries' notices, and compresses the man page.
cmake_minimum_required(VERSION 3.25)

if(NOT CPACK_SHELL_REGISTRY_LINKED_IN)
  message(FATAL_ERROR "Packages are made from a release build with static libraries: see docs/install.md.")
endif()
find_program(dpkg_query dpkg-query)
if(NOT dpkg_query)
  message(FATAL_ERROR "Packages are made on Debian or a derivative, whose copyright files supply the notices.")
endif()
set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)

foreach(path IN LISTS CPACK_SHELL_REGISTRY_LINKED_IN)
  file(REAL_PATH ${path} path)
  execute_process(COMMAND ${dpkg_query} --search ${path} OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^:]+" owner "${owner}")
  list(APPEND owners ${owner})
endforeach()
list(REMOVE_DUPLICATES owners)

set(notices "shell-registry holds code from the libraries below, under these terms.\n")
function(append_notice title file)
  file(READ ${file} text)
  set(notices "${notices}\n\n======== ${title} ========\n\n${text}" PARENT_SCOPE)
endfunction()

foreach(owner IN LISTS owners)
  execute_process(COMMAND ${dpkg_query} --show "--showformat=\${source:Package} \${source:Version}" ${owner}
                  OUTPUT_VARIABLE source COMMAND_ERROR_IS_FATAL ANY)
  append_notice("${source}" /usr/share/doc/${owner}/copyright)
endforeach()
# Debian's files only point to the longer licences, and the tarball goes to systems that don't have them.
string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" licences "${notices}")
list(REMOVE_DUPLICATES licences)
foreach(licence IN LISTS licences)
  append_notice(${licence} ${licence})
endforeach()
file(WRITE ${share}/doc/shell-registry/copyright "${notices}")

execute_process(COMMAND gzip -9n ${share}/man/man1/shell-registry.1 COMMAND_ERROR_IS_FATAL ANY)
