cmake_minimum_required(VERSION 3.16)
project(Drive LANGUAGES CXX)

find_package(Moonsite 0.2 REQUIRED)
add_executable(drive drive.cpp)
target_link_libraries(drive PRIVATE Moonsite::moonsite)
