# To add a task or a lesson, write its file and name it here. late_timer.cpp defines lateTimer().
set(tasks
    hello
    read_file
    news
    download)
set(lessons
    freeze
    cancel
    late_timer
    starvation
    many_requests
    back_pressure)

# All that needs no display.
add_library(loopscope_core STATIC
    lessons/lesson.cpp lessons/lesson_run.cpp tasks/session.cpp tasks/task.cpp)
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

# Compiles the files in `folder` and generates allTasks() or allLessons(). In `entry`, FUNCTION and
# FILE stand for those of each name.
function(loopscope_register type folder entry)
    foreach(name IN LISTS ${folder})
        set(function ${name})
        while(function MATCHES "^(.*)_(.)(.*)$")
            string(TOUPPER ${CMAKE_MATCH_2} capital)
            set(function ${CMAKE_MATCH_1}${capital}${CMAKE_MATCH_3})
        endwhile()
        string(APPEND declarations "${type} ${function}();\n")
        string(REPLACE FUNCTION ${folder}::${function} call "${entry}")
        string(REPLACE FILE \"${name}.cpp\" call "${call}")
        string(APPEND entries "\n        ${call},")
        target_sources(loopscope_core PRIVATE ${folder}/${name}.cpp)
    endforeach()
    string(TOLOWER app/${folder}/${type}.h header)
    configure_file(registry.cpp.in all_${folder}.cpp @ONLY)
    target_sources(loopscope_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/all_${folder}.cpp)
endfunction()
loopscope_register(Task tasks "FUNCTION()")
loopscope_register(Lesson lessons "withCode(FUNCTION(), FILE)")

# A lesson shows lines of its own source.
list(TRANSFORM lessons REPLACE ".+" "lessons/\\0.cpp" OUTPUT_VARIABLE lesson_sources)
qt_add_resources(loopscope_core lessons PREFIX / FILES ${lesson_sources})
set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(loopscope_core resources PREFIX / BASE ${resources}
    FILES ${resources}/hello.txt ${resources}/icon.png ${resources}/stories.json)

add_subdirectory(desktop)

add_executable(loopscope main.cpp)
add_subdirectory(cli)
target_link_libraries(loopscope PRIVATE loopscope_desktop)
target_compile_definitions(loopscope PRIVATE
    LOOPSCOPE_VERSION="${PROJECT_VERSION}" LOOPSCOPE_APP_ID="${LOOPSCOPE_APP_ID}")
target_precompile_headers(loopscope PRIVATE <QApplication> <QJsonArray> <QJsonObject>)
add_dependencies(loopscope loopscope_probe)
install(TARGETS loopscope)
