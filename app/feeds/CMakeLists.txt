target_sources(loopscope_core PRIVATE
    feed.cpp xml_feed.cpp)
