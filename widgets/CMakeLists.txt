add_subdirectory(models)

add_library(loopscope_widgets STATIC)
add_subdirectory(live)
add_subdirectory(playground)
add_subdirectory(stacks)
add_subdirectory(style)
add_subdirectory(tasks)
add_subdirectory(trace)
add_subdirectory(window)
target_link_libraries(loopscope_widgets
    PUBLIC loopscope_models Qt6::Widgets
    PRIVATE Qt6::OpenGL Qt6::Svg)
set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(loopscope_widgets marks PREFIX / BASE ${resources}
    FILES ${resources}/down.png ${resources}/tick.png ${resources}/up.png)
target_precompile_headers(loopscope_widgets PRIVATE
    <QApplication> <QGridLayout> <QLabel> <QPainter> <QPushButton> <QTableView> <QtGui/qevent.h>)
