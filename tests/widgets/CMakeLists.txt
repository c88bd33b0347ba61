loopscope_tests(window_support DISPLAY live_panel task_panel window_manners
    window_scripts window_stacks window_replay
    window_tasks window_views)
add_dependencies(tst_window_views patient)
add_dependencies(tst_window_stacks stalling_O2)
