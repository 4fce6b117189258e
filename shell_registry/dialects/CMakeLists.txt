add_layer(dialects . USES syntax PRIVATE PkgConfig::re2)

# Each script becomes a string literal that its dialect includes.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} init.*)
foreach(script IN LISTS scripts)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
  file(READ ${script} text)
  file(CONFIGURE OUTPUT ${script}.inc CONTENT "R\"script(@text@)script\"\n" @ONLY)
endforeach()
target_include_directories(dialects PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
