# Writes OUTPUT, the definition of moonsite/core/resources.h, from the FILES under ROOT.
set(entries "")
foreach(name IN LISTS FILES)
    file(READ "${ROOT}/${name}" text)
    string(APPEND entries "    {\"${name}\", R\"resource(${text})resource\"},\n")
endforeach()
configure_file("${CMAKE_CURRENT_LIST_DIR}/resources.cpp.in" "${OUTPUT}" @ONLY)
file(TOUCH "${OUTPUT}")
