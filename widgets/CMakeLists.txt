add_subdirectory(models)

add_library(loopscope_widgets STATIC
    blame_bar.cpp colors.cpp controls.cpp download_panel.cpp download_row.cpp file_dialog.cpp
    lesson_view.cpp log_view.cpp main_window.cpp main_window_menus.cpp mode_switch.cpp pulse.cpp
    result_pane.cpp story_list.cpp task_inputs.cpp task_panel.cpp theme.cpp trace_view.cpp
    live/comparison_view.cpp live/live_panel.cpp live/live_surface.cpp live/queue_view.cpp
    live/status_painter.cpp live/threaded_window.cpp live/timeline_painter.cpp)
target_link_libraries(loopscope_widgets PUBLIC loopscope_models Qt6::Widgets PRIVATE Qt6::OpenGL)
set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(loopscope_widgets marks PREFIX / BASE ${resources}
    FILES ${resources}/down.png ${resources}/tick.png ${resources}/up.png)
target_precompile_headers(loopscope_widgets PRIVATE
    <QApplication> <QGridLayout> <QLabel> <QPainter> <QPushButton> <QTableView> <QtGui/qevent.h>)
