add_executable(fuzz-parsers EXCLUDE_FROM_ALL parsers.cpp)
set_target_properties(fuzz-parsers PROPERTIES UNITY_BUILD OFF RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(fuzz-parsers PRIVATE moonsite)
target_link_options(fuzz-parsers PRIVATE -fsanitize=fuzzer)
