find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)
set(CMAKE_AUTOMOC ON)

# Makes a library of helpers whose precompiled header its tests share.
function(loopscope_test_support name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;HEADERS")
    add_library(${name} STATIC ${arg_SOURCES})
    target_link_libraries(${name} PUBLIC Qt6::Test ${arg_LIBRARIES})
    target_precompile_headers(${name} PRIVATE <QTest> ${arg_HEADERS})
endfunction()

# Adds a test for each file. `loop/tst_jobs.cpp` is built as `tst_jobs` and run as `loop/jobs`.
function(loopscope_tests support)
    cmake_parse_arguments(PARSE_ARGV 1 arg "DISPLAY" "" "")
    foreach(test IN LISTS arg_UNPARSED_ARGUMENTS)
        cmake_path(GET test FILENAME name)
        cmake_path(REPLACE_FILENAME test tst_${name}.cpp OUTPUT_VARIABLE source)
        add_executable(tst_${name} ${source})
        target_link_libraries(tst_${name} PRIVATE ${support})
        target_precompile_headers(tst_${name} REUSE_FROM ${support})
        set_target_properties(tst_${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
        target_compile_options(tst_${name} PRIVATE -fPIC)
        if(arg_DISPLAY)
            set(launcher ${CMAKE_CURRENT_SOURCE_DIR}/with-display)
        endif()
        add_test(NAME ${test} COMMAND ${launcher} $<TARGET_FILE:tst_${name}>)
        set_tests_properties(${test} PROPERTIES TIMEOUT 900) # one writes 12 GiB
    endforeach()
endfunction()

loopscope_test_support(loop_support
    SOURCES support/contract_test.cpp
    LIBRARIES loopscope::qt loopscope_trace_file
    HEADERS <loopscope/loop.h> <thread>)
loopscope_tests(loop_support
    loop/callback loop/cancel loop/control loop/examples loop/idle loop/jobs loop/limits loop/model
    loop/timers loop/watches loop/trace/trace loop/trace/trace_json)
target_link_libraries(tst_model PRIVATE rapidcheck)
add_dependencies(tst_examples example_echo example_inside_qt)
if(NOT LOOPSCOPE_APP)
    return()
endif()

loopscope_test_support(app_support
    SOURCES support/app_test.cpp
    LIBRARIES loopscope_core
    HEADERS <QJsonArray> <QJsonObject> <QProcess> <QThread> <QUrl> <loopscope/loop.h>)
add_dependencies(app_support loopscope)
loopscope_tests(app_support
    app/tasks/download app/lessons loop/probe/probe app/cli/command_line app/feeds app/net/names
    app/net/network app/soak app/tasks/news app/tasks/read_file widgets/models/log_model
    widgets/models/scenes)
target_link_libraries(tst_network PRIVATE CURL::libcurl)

# What malloc keeps for each thread would count as in use.
set_tests_properties(app/soak PROPERTIES ENVIRONMENT GLIBC_TUNABLES=glibc.malloc.tcache_count=0)

add_executable(patient loop/probe/patient.cpp)
target_link_libraries(patient PRIVATE Qt6::Test Qt6::Widgets)

loopscope_test_support(window_support
    SOURCES support/window_test.cpp
    LIBRARIES app_support loopscope_desktop
    HEADERS <QAbstractItemView> <QApplication> <QJsonObject> <QMainWindow> <QProcess> <QThread>)
loopscope_tests(window_support DISPLAY
    widgets/live_panel widgets/window_manners widgets/window_tasks widgets/window_views)
add_dependencies(tst_probe patient)
add_dependencies(tst_window_views patient)
