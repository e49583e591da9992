# The package is assembled in build/python, and installed from there as the component "python".
find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
    set(PYBIND11_NOPYTHON ON)  # Only its headers are wanted.
    find_package(pybind11 2.10 CONFIG)
endif()
if(NOT pybind11_FOUND)
    if(SKBUILD)
        message(FATAL_ERROR "The Python package needs Python's headers and pybind11")
    endif()
    message(STATUS "Without Python's headers and pybind11, the Python package is left out")
    return()
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/moonsite)
file(GLOB sources CONFIGURE_DEPENDS moonsite/*.py moonsite/*.pyi moonsite/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(source ${sources})
    configure_file(${source} ${package}/ COPYONLY)
endforeach()

Python_add_library(python MODULE WITH_SOABI bindings.cpp)
target_link_libraries(python PRIVATE moonsite_api pybind11::headers)
target_compile_definitions(python PRIVATE MOONSITE_VERSION="${PROJECT_VERSION}")
target_compile_options(python PRIVATE -Os)  # It only passes values on, and compiles much sooner so.
set_target_properties(python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
                      CXX_VISIBILITY_PRESET hidden UNITY_BUILD OFF)

if(SKBUILD)
    # A wheel carries the library and its plugins, and cannot hold the links that a version would add.
    set(destination moonsite)
    set_property(TARGET moonsite_api PROPERTY VERSION)
    set_property(TARGET moonsite_api PROPERTY SOVERSION)
    install(TARGETS moonsite_api ${plugins} LIBRARY DESTINATION ${destination} COMPONENT python)
    set(to_library "")
else()
    set(MOONSITE_PYTHON_DIR lib/python3/dist-packages CACHE STRING "Where the Python package goes, under the prefix")
    set(destination ${MOONSITE_PYTHON_DIR}/moonsite)
    cmake_path(ABSOLUTE_PATH destination BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE installed)
    file(RELATIVE_PATH to_library ${installed} ${CMAKE_INSTALL_FULL_LIBDIR})
endif()
set_target_properties(python PROPERTIES INSTALL_RPATH "$ORIGIN/${to_library}")
install(TARGETS python LIBRARY DESTINATION ${destination} COMPONENT python)
install(FILES ${sources} DESTINATION ${destination} COMPONENT python)

# The .deb works with the release of Python that it was built for.
math(EXPR next_minor "${Python_VERSION_MINOR} + 1")
set(python_depends ", python3 (>= 3.${Python_VERSION_MINOR}~), python3 (<< 3.${next_minor}), python3-numpy" PARENT_SCOPE)

if(MOONSITE_TESTS)
    file(GLOB tests CONFIGURE_DEPENDS tests/test_*.py)
    foreach(test ${tests})
        cmake_path(GET test STEM name)
        add_test(NAME python/${name} COMMAND Python::Interpreter -B -m pytest -q -rs ${test})
        set_tests_properties(python/${name} PROPERTIES LABELS python TIMEOUT 600 ENVIRONMENT_MODIFICATION
            "PYTHONPATH=set:${CMAKE_CURRENT_BINARY_DIR};PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
    endforeach()
endif()
