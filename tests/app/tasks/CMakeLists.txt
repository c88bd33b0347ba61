loopscope_tests(app_support download news read_file)
