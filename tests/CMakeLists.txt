find_package(Catch2 REQUIRED)
find_library(MUJOCO_LIBRARY mujoco REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp support/*.cpp)
add_executable(moonsite-tests ${sources})
set_target_properties(moonsite-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(moonsite-tests PRIVATE .)
target_compile_options(moonsite-tests PRIVATE -O1)
target_compile_definitions(moonsite-tests PRIVATE MOONSITE_BIN="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
                           MOONSITE_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(moonsite-tests PRIVATE moonsite_gdal moonsite_render moonsite_api PkgConfig::core Catch2::Catch2
                      ${MUJOCO_LIBRARY})
add_dependencies(moonsite-tests gen-terrain make-assets stats-check render-view export-terrain make-audit)
set_target_properties(moonsite-tests PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_subdirectory(fuzz)

include(Catch)
catch_discover_tests(moonsite-tests PROPERTIES SKIP_REGULAR_EXPRESSION "MOONSITE_TEST_DATA is not set" TIMEOUT 600)
