add_executable(gavel_throughput throughput.cpp)
target_link_libraries(gavel_throughput PRIVATE gavel::gavel gavel_private ${CMAKE_DL_LIBS})
if(GAVEL_HAS_CUDA)
  target_compile_definitions(gavel_throughput PRIVATE GAVEL_HAS_CUDA)
endif()

add_executable(gavel_interfaces interfaces.cpp)
target_link_libraries(gavel_interfaces PRIVATE gavel::gavel)
