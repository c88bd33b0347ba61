# Somebody else's project. It fetches Loopscope if REPOSITORY is set, and finds it otherwise.
cmake_minimum_required(VERSION 3.25)
project(customer LANGUAGES CXX)

if(REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(loopscope GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
    FetchContent_MakeAvailable(loopscope)
else()
    find_package(loopscope 1.0 REQUIRED)
endif()

add_executable(echo ../../loop/examples/echo.cpp)
target_link_libraries(echo PRIVATE loopscope::loop)

if(NOT CMAKE_DISABLE_FIND_PACKAGE_Qt6)
    find_package(Qt6 REQUIRED COMPONENTS Core)
    add_executable(inside_qt ../../loop/examples/inside_qt.cpp)
    target_link_libraries(inside_qt PRIVATE loopscope::qt)
endif()
