add_library(loopscope_trace STATIC EXCLUDE_FROM_ALL blame.cpp recorder.cpp trace.cpp)
target_include_directories(loopscope_trace PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(loopscope_trace PUBLIC loopscope::loop)
