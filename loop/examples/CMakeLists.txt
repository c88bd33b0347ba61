add_executable(example_echo echo.cpp)
target_link_libraries(example_echo PRIVATE loopscope::loop)

add_executable(example_inside_qt inside_qt.cpp)
target_link_libraries(example_inside_qt PRIVATE loopscope::qt)
