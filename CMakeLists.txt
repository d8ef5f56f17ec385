cmake_minimum_required(VERSION 3.20)
project(ohmpond VERSION 0.1.0 LANGUAGES C)

option(OHP_TESTS "Build the C tests" OFF)
option(OHP_BENCH "Build the benchmarks" OFF)
option(OHP_WERROR "Treat warnings as errors" OFF)
set(OHP_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Contraction is off so that only the fused operations we write are fused: a member then gives the same
# bits alone as in a vector lane. The other two flags change no value; they let plain loops vectorise.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math
                    -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wno-missing-field-initializers $<$<BOOL:${OHP_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE OHP_VERSION="${PROJECT_VERSION}")
if(OHP_SANITIZE)
  add_compile_options(-fsanitize=${OHP_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${OHP_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(PACKAGES REQUIRED IMPORTED_TARGET openblas lapacke arpack qhull_r yaml-0.1 jansson sqlite3)
find_path(AMD_INCLUDE amd.h PATH_SUFFIXES suitesparse REQUIRED)
add_library(internals INTERFACE)
target_include_directories(internals INTERFACE include src)
target_include_directories(internals SYSTEM INTERFACE ${AMD_INCLUDE})
target_link_libraries(internals INTERFACE PkgConfig::PACKAGES amd metis csv Threads::Threads m)

file(GLOB_RECURSE SOURCES CONFIGURE_DEPENDS src/*.c)
list(FILTER SOURCES EXCLUDE REGEX "/src/numeric/kernels/")
add_library(ohmpond STATIC ${SOURCES})
target_include_directories(ohmpond PUBLIC include)
target_link_libraries(ohmpond PRIVATE internals)

if(OHP_TESTS)
  enable_testing()
  file(GLOB_RECURSE TESTS CONFIGURE_DEPENDS tests/test_*.c)
  foreach(source ${TESTS})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY tests)
    target_include_directories(${name} PRIVATE tests)
    target_link_libraries(${name} PRIVATE ohmpond internals cmocka)
    add_test(NAME ${name} COMMAND ${name})
  endforeach()
endif()
