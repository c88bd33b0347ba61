add_library(loopscope_desktop STATIC
    desktop.cpp drafts.cpp input_clock.cpp lesson_controller.cpp playground_controller.cpp
    script_runner.cpp task_runner.cpp watch_controller.cpp)
target_link_libraries(loopscope_desktop PUBLIC loopscope_script loopscope_widgets)
target_precompile_headers(loopscope_desktop PRIVATE <QMainWindow> <QProcess> <any> <deque> <mutex>)
