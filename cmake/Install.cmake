# Two components: `Runtime` is the executable and its man page, `Development` the libraries.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Shared libraries outside the system's folders, such as conda's, must still be found afterwards.
set_property(TARGET shell-registry PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS shell-registry COMPONENT Runtime)
install(FILES packaging/shell-registry.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT Runtime)

# An installed header must keep working in later releases. So only the two entry points are installed, with what they
# include.
set(public_headers
  protocol/stdio_transport.hpp
  protocol/arguments.hpp protocol/call.hpp protocol/jsonrpc.hpp protocol/link.hpp protocol/service.hpp
  shell_registry/registry.hpp
  shell_registry/call.hpp shell_registry/config.hpp shell_registry/errors.hpp shell_registry/notes.hpp
  shell_registry/files.hpp shell_registry/observer.hpp shell_registry/person.hpp shell_registry/terminal/highlight.hpp
  shell_registry/requests.hpp shell_registry/results.hpp shell_registry/output/excerpt.hpp
  shell_registry/output/pattern.hpp shell_registry/terminal/keys.hpp shell_registry/terminal/size.hpp)
set(header_folder ${CMAKE_INSTALL_INCLUDEDIR}/shell-registry)
foreach(header IN LISTS public_headers)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION ${header_folder}/${folder} COMPONENT Development)
endforeach()

set(libraries protocol shell_registry base core delivery dialects driver facts far files host input network output secrets
              shell syntax terminal)
foreach(library IN LISTS libraries)
  string(REPLACE shell_registry shells name ${library})
  set_target_properties(${library} PROPERTIES EXPORT_NAME ${name} OUTPUT_NAME shell-registry-${name})
endforeach()
# A program that uses these libraries makes the io_context, and so needs Asio's headers.
foreach(library IN ITEMS protocol shell_registry)
  target_link_libraries(${library} INTERFACE $<INSTALL_INTERFACE:Boost::headers>)
endforeach()
install(TARGETS ${libraries} EXPORT libraries COMPONENT Development INCLUDES DESTINATION ${header_folder})

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/shell-registry)
install(EXPORT libraries NAMESPACE shell-registry:: FILE shell-registry-targets.cmake
        DESTINATION ${package_folder} COMPONENT Development)
configure_file(cmake/shell-registry-config.cmake.in package/shell-registry-config.cmake @ONLY)
write_basic_package_version_file(package/shell-registry-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder} COMPONENT Development)
