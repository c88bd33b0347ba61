target_sources(loopscope_widgets PRIVATE
    flame_panel.cpp flame_view.cpp flame_view_painting.cpp source_lines.cpp source_panel.cpp
    stack_view.cpp swatches.cpp time_panel.cpp)
