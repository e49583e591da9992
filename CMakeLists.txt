cmake_minimum_required(VERSION 3.22)
project(Moonsite VERSION 0.2.0 LANGUAGES C CXX)

option(MOONSITE_WERROR "Treat warnings as errors" OFF)
option(MOONSITE_TESTS "Build the tests" ON)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/moonsite)
find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER "")
endif()

# Without -ffp-contract=off the compiler fuses multiply and add on some instruction sets and not on others, and
# catalogues would differ between machines.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off -fno-math-errno -fno-semantic-interposition
                    $<$<BOOL:${MOONSITE_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    add_compile_options(-Wno-restrict)  # GCC bug 105329 raises it for ordinary std::string code
endif()
add_link_options(LINKER:--as-needed)

find_package(CLI11 REQUIRED)
find_package(CURL REQUIRED)
find_package(fmt REQUIRED)
find_package(GDAL CONFIG REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(PNG REQUIRED)
find_package(TBB REQUIRED)
find_package(Lua 5.4 REQUIRED)
find_library(EMBREE_LIBRARY NAMES embree4 embree3 REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(FFTW_THREADS_LIBRARY fftw3f_threads REQUIRED)
pkg_check_modules(core REQUIRED IMPORTED_TARGET erfa expat fftw3f libhwy libisal libxxhash yaml-cpp)
pkg_check_modules(models REQUIRED IMPORTED_TARGET assimp libwebp stb)
pkg_check_modules(render REQUIRED IMPORTED_TARGET assimp epoxy)

# With CMAKE_UNITY_BUILD, a folder and its subfolders are compiled, and linted, as one file; reading the headers once takes
# under half the time. Files stay apart if Highway includes them again, or if they alone need, or do not need, a large library.

function(sources_of variable)
    foreach(folder ${ARGN})
        file(GLOB files CONFIGURE_DEPENDS src/moonsite/${folder}/*.cpp)
        string(REGEX REPLACE "/.*" "" group ${folder})
        list(APPEND all ${files})
        foreach(file ${files})
            file(STRINGS ${file} reincluded REGEX HWY_TARGET_INCLUDE)
            if(NOT reincluded AND NOT file MATCHES "props/import|export/region|export/surface_points|dem/ingest")
                set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${group})
            endif()
        endforeach()
    endforeach()
    set(${variable} ${all} PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE resources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} config/*.yaml shaders/* lua/*
     data/* src/moonsite/verify/audit/*.md)
add_custom_command(
    OUTPUT resources.cpp
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${resources}"
            -DOUTPUT=${PROJECT_BINARY_DIR}/resources.cpp -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${resources} cmake/embed.cmake cmake/resources.cpp.in
    VERBATIM)

# Three libraries, so that a command loads GDAL or OpenGL only if it uses them.
sources_of(files core photometry geo geometry io config terrain terrain/features terrain/craters terrain/rocks
           terrain/relief terrain/soil terrain/globe props levels gpu site scene tracer sensors openspace verify/report
           verify/statistics)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    set(sve "|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128")  # A struct cannot hold such vectors, so NEON serves.
endif()
add_library(moonsite STATIC ${files} ${PROJECT_BINARY_DIR}/resources.cpp)
target_include_directories(moonsite PUBLIC src)
target_compile_definitions(moonsite PUBLIC MOONSITE_VERSION="${PROJECT_VERSION}"
                           PRIVATE "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL${sve})")
target_link_libraries(moonsite PUBLIC fmt::fmt glm::glm nlohmann_json::nlohmann_json
                      PRIVATE PkgConfig::core PkgConfig::models PNG::PNG TBB::tbb ${CSV_LIBRARY} ${EMBREE_LIBRARY}
                              ${FFTW_THREADS_LIBRARY} ${CMAKE_DL_LIBS})

sources_of(files dem export export/raster export/mesh export/catalogue export/world)
add_library(moonsite_gdal STATIC ${files})
target_link_libraries(moonsite_gdal PUBLIC moonsite GDAL::GDAL)

sources_of(files openspace/standin verify/pictures verify/audit)
add_library(moonsite_render STATIC ${files})
target_include_directories(moonsite_render SYSTEM PUBLIC ${LUA_INCLUDE_DIR})
target_link_libraries(moonsite_render PUBLIC moonsite PkgConfig::render ${LUA_LIBRARIES})

set_target_properties(moonsite moonsite_gdal moonsite_render PROPERTIES UNITY_BUILD_MODE GROUP)

add_library(dem MODULE src/moonsite/dem/ingest.cpp)
target_link_libraries(dem PRIVATE moonsite_gdal)
add_library(mesh_formats MODULE src/moonsite/export/mesh/assimp/writer.cpp)
target_link_libraries(mesh_formats PRIVATE moonsite PkgConfig::models)
sources_of(files dem/sources)
add_library(sources MODULE ${files})
target_link_libraries(sources PRIVATE moonsite_gdal CURL::libcurl)
add_library(export MODULE src/moonsite/api/export_plugin.cpp)
target_link_libraries(export PRIVATE moonsite_gdal)
set(plugins dem export mesh_formats sources)
set_target_properties(${plugins} PROPERTIES PREFIX "" UNITY_BUILD_MODE GROUP)

add_library(moonsite_cli STATIC tools/cli.cpp)
target_include_directories(moonsite_cli PUBLIC tools)
target_compile_options(moonsite_cli PUBLIC -O1)  # The commands only pass options on, and CLI11 is slow to optimise.
target_link_libraries(moonsite_cli PUBLIC moonsite CLI11::CLI11)

function(add_command name)
    string(REPLACE "-" "_" folder ${name})
    file(GLOB files CONFIGURE_DEPENDS tools/${folder}/*.cpp)
    add_executable(${name} ${files})
    target_link_libraries(${name} PRIVATE moonsite_cli ${ARGN})
    install(TARGETS ${name})
endfunction()
add_command(gen-terrain)
add_command(make-assets)
add_command(stats-check)
add_command(render-view moonsite_render)
add_command(export-terrain moonsite_gdal)
add_command(make-audit moonsite_render)
add_dependencies(gen-terrain dem sources)
add_dependencies(export-terrain mesh_formats)
install(TARGETS ${plugins} DESTINATION lib/moonsite)
install(PROGRAMS scripts/export.sbatch DESTINATION share/moonsite)
enable_testing()
include(cmake/package.cmake)
add_subdirectory(python)
include(cmake/debian.cmake)

add_subdirectory(bench)

if(MOONSITE_TESTS)
    add_subdirectory(tests)
endif()
