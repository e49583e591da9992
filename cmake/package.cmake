# The installed library: one header, and one shared object that hides every dependency, so find_package needs none.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

configure_file(src/moonsite/api/moonsite.h include/moonsite/moonsite.h COPYONLY)
add_library(moonsite_api SHARED src/moonsite/api/moonsite.cpp src/moonsite/api/sensors.cpp)
add_library(Moonsite::moonsite ALIAS moonsite_api)
set_target_properties(moonsite_api PROPERTIES
    OUTPUT_NAME moonsite EXPORT_NAME moonsite CXX_VISIBILITY_PRESET hidden
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(moonsite_api INTERFACE cxx_std_17)
target_include_directories(moonsite_api INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
target_link_libraries(moonsite_api PRIVATE moonsite_gdal)  # for the parts of export/ that need nothing of GDAL
add_dependencies(moonsite_api ${plugins})
# Clang leaves the sanitizers' own symbols for the program to bring.
target_link_options(moonsite_api PRIVATE LINKER:--exclude-libs,ALL $<$<NOT:$<CONFIG:Fuzz>>:LINKER:--no-undefined>)

# It is not installed: it gives the example the project's warnings and linters.
add_library(example OBJECT examples/drive/drive.cpp)
target_link_libraries(example PRIVATE Moonsite::moonsite)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Moonsite)
install(TARGETS moonsite_api EXPORT Moonsite INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES src/moonsite/api/moonsite.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/moonsite)
install(EXPORT Moonsite NAMESPACE Moonsite:: FILE MoonsiteConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(MoonsiteConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/MoonsiteConfigVersion.cmake DESTINATION ${package_folder})
