target_sources(loopscope_core PRIVATE
    files.cpp interrupt.cpp pending_file.cpp process.cpp run_info.cpp settings.cpp trace_file.cpp)
