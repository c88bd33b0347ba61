add_library(loopscope_desktop STATIC
    desktop.cpp input_clock.cpp task_runner.cpp watch_controller.cpp)
target_link_libraries(loopscope_desktop PUBLIC loopscope_script loopscope_widgets)
