add_library(loopscope_qt STATIC qt_driver.cpp)
target_link_libraries(loopscope_qt PUBLIC loopscope::loop Qt6::Core)
loopscope_publish(qt)
