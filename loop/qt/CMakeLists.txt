add_library(loopscope_qt STATIC qt_driver.cpp)
target_link_libraries(loopscope_qt PUBLIC loopscope::loop Qt6::Core)
loopscope_publish(qt)

# Shared by the program and the probe, and promised to nobody else.
add_library(loopscope_qt_trace STATIC EXCLUDE_FROM_ALL
    delivery_stack.cpp thread_watcher.cpp trace_reader.cpp trace_writer.cpp)
target_link_libraries(loopscope_qt_trace PUBLIC loopscope_trace Qt6::Core)
