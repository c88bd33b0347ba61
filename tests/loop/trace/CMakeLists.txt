loopscope_tests(loop_support trace trace_json)
