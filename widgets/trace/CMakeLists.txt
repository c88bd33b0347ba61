target_sources(loopscope_widgets PRIVATE
    blame_bar.cpp comparison_view.cpp live_panel.cpp log_view.cpp queue_view.cpp status_painter.cpp
    timeline_painter.cpp trace_view.cpp)
