# What `cmake --install` copies. Under pip, the command and its files go to the environment's own prefix.
if(SKBUILD)
  set(CMAKE_INSTALL_BINDIR ${SKBUILD_SCRIPTS_DIR})
  set(PREFIX ${SKBUILD_DATA_DIR}/)
endif()
install(TARGETS command DESTINATION ${CMAKE_INSTALL_BINDIR})
if(TARGET ohmpond-mpi)
  install(TARGETS ohmpond-mpi DESTINATION ${PREFIX}lib/ohmpond)
endif()

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT ohmpond.1 ohmpond.bash DEPENDS command
                     COMMAND command help manual >ohmpond.1
                     COMMAND command help completion >ohmpond.bash)
  add_custom_target(manual ALL DEPENDS ohmpond.1 ohmpond.bash)
  install(FILES ${PROJECT_BINARY_DIR}/ohmpond.1 DESTINATION ${PREFIX}${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${PROJECT_BINARY_DIR}/ohmpond.bash RENAME ohmpond
          DESTINATION ${PREFIX}${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()
if(SKBUILD)
  return()
endif()

install(TARGETS shared EXPORT ohmpond)
install(FILES ${HEADER} TYPE INCLUDE)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(ohmpond-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT ohmpond NAMESPACE ohmpond:: FILE ohmpond-config.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/ohmpond)
install(FILES ${PROJECT_BINARY_DIR}/ohmpond-config-version.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/ohmpond)

# Its paths are relative to itself, so that `cmake --install --prefix` can choose the place.
file(RELATIVE_PATH TO_HEADERS ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/ohmpond.pc.in ohmpond.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ohmpond.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
