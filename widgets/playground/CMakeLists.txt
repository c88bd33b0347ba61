target_sources(loopscope_widgets PRIVATE
    lesson_view.cpp)
