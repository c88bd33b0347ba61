loopscope_tests(app_support names network)
target_link_libraries(tst_network PRIVATE CURL::libcurl)
