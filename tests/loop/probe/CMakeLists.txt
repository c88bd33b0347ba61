add_executable(patient patient.cpp)
target_link_libraries(patient PRIVATE Qt6::Test Qt6::Widgets)

loopscope_tests(app_support probe)
add_dependencies(tst_probe patient)
