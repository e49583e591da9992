add_executable(bench-frames EXCLUDE_FROM_ALL frames.cpp)
set_target_properties(bench-frames PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(bench-frames PRIVATE moonsite_cli moonsite_render)
