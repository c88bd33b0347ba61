add_library(loopscope_models STATIC
    flame_graph.cpp log_model.cpp log_row.cpp queue_scene.cpp source_file.cpp stack_scene.cpp
    text_table_model.cpp time_cursor.cpp timeline_scene.cpp viewport.cpp)
target_link_libraries(loopscope_models PUBLIC loopscope_vocabulary)
target_precompile_headers(loopscope_models PRIVATE <QAbstractTableModel> <QCoreApplication>)
