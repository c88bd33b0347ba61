# The values and words that the window and the command line share.
add_library(loopscope_vocabulary STATIC EXCLUDE_FROM_ALL
    narration.cpp script_wording.cpp stack_wording.cpp tables.cpp wording.cpp)
target_link_libraries(loopscope_vocabulary PUBLIC loopscope_trace Qt6::Core)
target_precompile_headers(loopscope_vocabulary PRIVATE <QCoreApplication> <QLocale> <any> <ranges>)
