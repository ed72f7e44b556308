add_executable(gavel_throughput throughput.cpp)
target_link_libraries(gavel_throughput PRIVATE gavel::gavel gavel_private ${CMAKE_DL_LIBS})
