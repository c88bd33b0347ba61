find_package(LibXml2 2.9 REQUIRED GLOBAL)
target_sources(loopscope_core PRIVATE
    dates.cpp feed.cpp feed_builder.cpp html_text.cpp json_feed.cpp xml_feed.cpp xml_reader.cpp)
target_link_libraries(loopscope_core PRIVATE LibXml2::LibXml2)
