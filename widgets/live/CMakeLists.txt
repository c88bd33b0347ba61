target_sources(loopscope_widgets PRIVATE
    live_surface.cpp threaded_window.cpp)
