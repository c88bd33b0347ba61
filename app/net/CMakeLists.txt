target_sources(loopscope_core PRIVATE
    demo_server.cpp fetch_blocking.cpp fetch_nonblocking.cpp file_name.cpp http_errors.cpp
    http_server.cpp transfer.cpp url.cpp write_behind.cpp)
