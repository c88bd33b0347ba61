target_sources(loopscope_widgets PRIVATE
    blame_bar.cpp comparison_view.cpp culprit_view.cpp log_view.cpp queue_view.cpp replay_bar.cpp
    status_painter.cpp timeline_painter.cpp timeline_picture.cpp timeline_view.cpp trace_view.cpp)
