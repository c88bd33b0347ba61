target_sources(loopscope_core PRIVATE
    curl_options.cpp demo_server.cpp fetch_blocking.cpp fetch_nonblocking.cpp file_name.cpp
    header_parameters.cpp http_errors.cpp http_server.cpp proxy.cpp transfer.cpp url.cpp
    write_behind.cpp)
