target_sources(loopscope_widgets PRIVATE
    download_list.cpp download_panel.cpp download_row.cpp mode_switch.cpp result_pane.cpp
    story_list.cpp task_inputs.cpp task_panel.cpp)
