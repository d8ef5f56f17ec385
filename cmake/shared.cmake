# The shared library. It exports the functions that the public header declares and nothing else: hidden
# visibility alone lets out those that are cloned per instruction set.
set(HEADER ${PROJECT_SOURCE_DIR}/include/ohmpond.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${HEADER})
file(READ ${HEADER} declarations)
string(REGEX REPLACE "\ntypedef [^\n]*" "" declarations "${declarations}")
string(REGEX MATCHALL "\n[a-z][a-z_ *]*[ *]ohp_[a-z0-9_]+\\(" exports "${declarations}")
list(TRANSFORM exports REPLACE "^.*[ *](ohp_[a-z0-9_]+)\\($" "\\1")
set(EXPORTS ${PROJECT_BINARY_DIR}/exports.map)
file(CONFIGURE OUTPUT ${EXPORTS} CONTENT "{ global: @exports@; local: *; };\n" @ONLY)

add_library(shared SHARED $<TARGET_OBJECTS:ohmpond>)
target_link_libraries(shared PRIVATE ohmpond)
target_include_directories(shared INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_options(shared PRIVATE LINKER:--version-script=${EXPORTS} LINKER:--no-undefined)
set_target_properties(shared PROPERTIES OUTPUT_NAME ohmpond EXPORT_NAME ohmpond LINK_DEPENDS ${EXPORTS})
if(NOT SKBUILD) # a wheel cannot hold links
  # Until 1.0, a minor release may change the interface.
  set_target_properties(shared PROPERTIES VERSION ${PROJECT_VERSION}
                                          SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()
