add_library(loopscope_trace STATIC EXCLUDE_FROM_ALL
    blame.cpp cause.cpp culprits.cpp forgetting.cpp history.cpp moment.cpp profile_analysis.cpp
    queues.cpp recorder.cpp records.cpp script_analysis.cpp)
target_include_directories(loopscope_trace PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(loopscope_trace PUBLIC loopscope::loop)
