target_sources(loopscope PRIVATE
    allowances.cpp command_line.cpp commands.cpp report.cpp run_report.cpp
    headless_script.cpp run_lesson.cpp run_script.cpp run_task.cpp run_watch.cpp run_window.cpp
    stack_report.cpp terminal.cpp watch_gate.cpp)
