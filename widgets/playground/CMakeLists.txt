target_sources(loopscope_widgets PRIVATE
    code_block.cpp console_view.cpp guess_box.cpp highlighter.cpp lesson_view.cpp
    playground_view.cpp script_editor.cpp script_run_view.cpp)
