# The same place relative to the program in the build folder and once installed.
set(LOOPSCOPE_PLUGIN_DIR ${CMAKE_INSTALL_LIBDIR}/loopscope CACHE INTERNAL "")

# Shared by the program and the probe, and promised to nobody else.
add_library(loopscope_watcher STATIC delivery_stack.cpp thread_watcher.cpp)
target_link_libraries(loopscope_watcher PUBLIC loopscope_trace Qt6::Core)

add_library(loopscope_probe MODULE plugin.cpp probe.cpp)
target_link_libraries(loopscope_probe PRIVATE loopscope_trace_file loopscope_watcher Qt6::Gui)
# Our symbols stay out of the host's way, and our event hook outlives Qt's unloading of plugins.
target_link_options(loopscope_probe PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
set_target_properties(loopscope_probe PROPERTIES
    AUTOMOC ON
    CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${LOOPSCOPE_PLUGIN_DIR}/generic)
install(TARGETS loopscope_probe DESTINATION ${LOOPSCOPE_PLUGIN_DIR}/generic)
