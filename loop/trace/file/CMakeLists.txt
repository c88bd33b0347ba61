add_library(loopscope_trace_file STATIC EXCLUDE_FROM_ALL
    flame_slices.cpp format_1.cpp json_stream.cpp trace_reader.cpp trace_writer.cpp)
target_link_libraries(loopscope_trace_file PUBLIC loopscope_trace Qt6::Core)
