target_sources(loopscope_core PRIVATE
    watched_program.cpp)
