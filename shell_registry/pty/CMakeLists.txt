add_layer(pty
  descriptor.cpp device.cpp guardian.cpp inspector.cpp landlock.cpp private_files.cpp processes.cpp
  spawn.cpp sweep.cpp system_host.cpp system_pty.cpp)
target_link_libraries(pty PRIVATE Boost::headers Boost::filesystem Threads::Threads)
# Process v2 is header-only until Boost 1.86.
if(Boost_VERSION VERSION_GREATER_EQUAL 1.86)
  find_package(Boost CONFIG REQUIRED COMPONENTS process)
  target_link_libraries(pty PRIVATE Boost::process)
endif()
