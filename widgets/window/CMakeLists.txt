target_sources(loopscope_widgets PRIVATE
    main_window.cpp main_window_menus.cpp main_window_runs.cpp watch_dialog.cpp)
