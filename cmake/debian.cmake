# What a package holds beside the programs, and how CPack makes a .deb of it all.
set(commands gen-terrain make-assets stats-check render-view export-terrain make-audit)

# The programs carry their own copies of these; they are installed for reading and for starting from.
install(DIRECTORY config shaders lua DESTINATION ${CMAKE_INSTALL_DATADIR}/moonsite)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/moonsite)
install(FILES README.md AUDIT.md CHANGELOG.md LICENSE LICENSE-MIT DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/moonsite)
install(FILES dem/README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/moonsite/dem)

# Man pages and completion both come from --help, so neither can go stale.
find_program(HELP2MAN help2man)
foreach(command ${commands})
    install(FILES completion/moonsite.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME ${command})
    if(HELP2MAN)
        add_custom_command(
            OUTPUT ${command}.1
            COMMAND ${HELP2MAN} --no-info --name "part of Moonsite, which makes lunar terrain" --output ${command}.1
                    $<TARGET_FILE:${command}>
            DEPENDS ${command}
            VERBATIM)
        list(APPEND pages ${PROJECT_BINARY_DIR}/${command}.1)
    endif()
endforeach()
install(FILES completion/_moonsite DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
add_custom_target(man ALL DEPENDS ${pages})
install(FILES ${pages} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME moonsite)
set(CPACK_PACKAGE_CONTACT "Moonsite maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Lunar terrain, from centimetres to the horizon, for OpenSpace and simulators")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded at run time.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libegl-mesa0, libgl1, libgl1-mesa-dri, libopengl0${python_depends}")
include(CPack)
