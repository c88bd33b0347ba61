# Gives loopscope::loop, and loopscope::qt if it was built and Qt is there.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/loopscope-loop.cmake)

find_package(Qt6 6.4 QUIET COMPONENTS Core)
if(TARGET Qt6::Core)
    include(${CMAKE_CURRENT_LIST_DIR}/loopscope-qt.cmake OPTIONAL)
endif()

foreach(component IN LISTS loopscope_FIND_COMPONENTS)
    if(loopscope_FIND_REQUIRED_${component} AND NOT TARGET loopscope::${component})
        set(loopscope_FOUND FALSE)
        set(loopscope_NOT_FOUND_MESSAGE
            "There is no component ${component}. There are loop, and qt, which needs Qt 6.4.")
    endif()
endforeach()
