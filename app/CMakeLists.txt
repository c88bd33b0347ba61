# To add a task, write its file and name it here. read_file.cpp defines readFile().
set(tasks
    hello
    read_file
    news
    download)

# All that needs no display.
add_library(loopscope_core STATIC tasks/session.cpp tasks/task.cpp)
add_subdirectory(feeds)
add_subdirectory(net)
add_subdirectory(system)
add_subdirectory(watch)
target_link_libraries(loopscope_core
    PUBLIC loopscope::qt loopscope_trace_file loopscope_watcher loopscope_vocabulary Qt6::Network
    PRIVATE CURL::libcurl)
file(RELATIVE_PATH bin_to_plugins /${CMAKE_INSTALL_BINDIR} /${LOOPSCOPE_PLUGIN_DIR})
target_compile_definitions(loopscope_core PRIVATE
    LOOPSCOPE_VERSION="${PROJECT_VERSION}" LOOPSCOPE_BIN_TO_PLUGINS="${bin_to_plugins}")
target_precompile_headers(loopscope_core PRIVATE
    <QCoreApplication> <QDateTime> <QRegularExpression> <QThread> <QUrl> <any> <deque> <stop_token>)

# Compiles the tasks and generates allTasks().
foreach(name IN LISTS tasks)
    set(function ${name})
    while(function MATCHES "^(.*)_(.)(.*)$")
        string(TOUPPER ${CMAKE_MATCH_2} capital)
        set(function ${CMAKE_MATCH_1}${capital}${CMAKE_MATCH_3})
    endwhile()
    string(APPEND declarations "Task ${function}();\n")
    string(APPEND entries "\n        tasks::${function}(),")
    target_sources(loopscope_core PRIVATE tasks/${name}.cpp)
endforeach()
configure_file(tasks/all_tasks.cpp.in all_tasks.cpp @ONLY)
target_sources(loopscope_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/all_tasks.cpp)

set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(loopscope_core resources PREFIX / BASE ${resources}
    FILES ${resources}/hello.txt ${resources}/icon.png ${resources}/stories.json)

add_subdirectory(script)
add_subdirectory(desktop)

add_executable(loopscope main.cpp)
add_subdirectory(cli)
target_link_libraries(loopscope PRIVATE loopscope_desktop)
target_compile_definitions(loopscope PRIVATE
    LOOPSCOPE_VERSION="${PROJECT_VERSION}" LOOPSCOPE_APP_ID="${LOOPSCOPE_APP_ID}")
target_precompile_headers(loopscope PRIVATE <QApplication> <QJsonArray> <QJsonObject>)
add_dependencies(loopscope loopscope_probe)
install(TARGETS loopscope)
