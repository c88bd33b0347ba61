target_sources(loopscope_widgets PRIVATE
    colors.cpp controls.cpp file_dialog.cpp pulse.cpp table.cpp theme.cpp)
