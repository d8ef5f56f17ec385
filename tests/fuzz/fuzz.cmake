# tests/fuzz/run includes this at the top of the project.
add_executable(fuzz tests/fuzz/fuzz.c)
target_compile_definitions(fuzz PRIVATE _GNU_SOURCE)
target_compile_options(fuzz PRIVATE -g -fsanitize=fuzzer,address,undefined)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer,address,undefined)
target_link_libraries(fuzz PRIVATE ohmpond internals)

# Clang counts NULL + 0, the end of an empty list, as an overflow.
cmake_language(DEFER CALL target_compile_options ohmpond PRIVATE -fno-sanitize=pointer-overflow)
