# The Python package is its sources with the shared library and the header beside them.
if(SKBUILD)
  install(TARGETS shared LIBRARY DESTINATION ohmpond)
  install(FILES ${HEADER} DESTINATION ohmpond)
  return()
endif()

# Links make the same of a checkout, for PYTHONPATH=build/python.
set(PACKAGE ${PROJECT_BINARY_DIR}/python/ohmpond)
file(GLOB modules CONFIGURE_DEPENDS python/ohmpond/*.py python/ohmpond/py.typed)
file(MAKE_DIRECTORY ${PACKAGE})
foreach(file ${modules} ${HEADER} ${PROJECT_BINARY_DIR}/libohmpond.so)
  get_filename_component(name ${file} NAME)
  file(CREATE_LINK ${file} ${PACKAGE}/${name} SYMBOLIC)
endforeach()
