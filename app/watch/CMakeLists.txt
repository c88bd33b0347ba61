target_sources(loopscope_core PRIVATE
    channel.cpp group_witness.cpp monitor.cpp process_reader.cpp watched_program.cpp)
add_subdirectory(stacks)
