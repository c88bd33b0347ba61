loopscope_tests(loop_support
    callback cancel control examples idle jobs limits model observer timers watches)
target_link_libraries(tst_model PRIVATE rapidcheck)
add_dependencies(tst_examples example_echo example_inside_qt)
