target_sources(gavel PRIVATE device_bounder.cpp device_population.cpp)
if(NOT GAVEL_HAS_CUDA)
  target_sources(gavel PRIVATE no_cuda.cpp)
  return()
endif()

# The runtime is linked statically, and the driver and cuRAND are loaded on first use, so the
# program starts on a machine that has none of them.
add_library(gavel_cuda OBJECT cuda_device.cu curand_library.cpp)
set_target_properties(gavel_cuda PROPERTIES CUDA_STANDARD 20 CUDA_RUNTIME_LIBRARY None)
target_include_directories(gavel_cuda SYSTEM PUBLIC ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
target_link_libraries(gavel_cuda PRIVATE gavel_private)
find_library(GAVEL_CUDART_LIBRARY cudart_static HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
target_sources(gavel PRIVATE $<TARGET_OBJECTS:gavel_cuda>)
target_link_libraries(gavel PRIVATE ${GAVEL_CUDART_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS} rt)
