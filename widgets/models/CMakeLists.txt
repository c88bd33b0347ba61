add_library(loopscope_models STATIC
    culprit_model.cpp log_filter.cpp log_model.cpp queue_scene.cpp timeline_scene.cpp viewport.cpp)
target_link_libraries(loopscope_models PUBLIC loopscope_vocabulary)
target_precompile_headers(loopscope_models PRIVATE <QCoreApplication> <QSortFilterProxyModel>)
