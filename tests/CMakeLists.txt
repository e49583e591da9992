find_package(Catch2 REQUIRED)
find_library(MUJOCO_LIBRARY mujoco REQUIRED)
include(Catch)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${sources})
target_include_directories(test_support PUBLIC .)
target_compile_options(test_support PUBLIC -O1)
target_compile_definitions(test_support PUBLIC CATCH_CONFIG_FAST_COMPILE)
set_source_files_properties(support/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_link_libraries(test_support PUBLIC moonsite_gdal moonsite_render moonsite_api PkgConfig::core Catch2::Catch2
                      ${MUJOCO_LIBRARY})
set_source_files_properties(support/main.cpp support/support.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(support/support.cpp PROPERTIES COMPILE_DEFINITIONS
    "MOONSITE_BIN=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\";MOONSITE_SOURCE=\"${PROJECT_SOURCE_DIR}\"")

# Each folder of tests is a program, test-FOLDER, with that label in CTest.
file(GLOB all_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM all_tests REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder ${folders})
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(test-${folder} ${sources})
    set_target_properties(test-${folder} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(test-${folder} PRIVATE test_support)
    add_dependencies(test-${folder} gen-terrain make-assets stats-check render-view export-terrain make-audit)
    catch_discover_tests(test-${folder} PROPERTIES LABELS ${folder} SKIP_REGULAR_EXPRESSION "Test skipped: " TIMEOUT 600)
endforeach()

add_subdirectory(fuzz)
