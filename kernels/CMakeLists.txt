target_sources(gavel PRIVATE
  device_bounder.cpp device_population.cpp device_tape.cpp kernel_cache.cpp kernel_source.cpp)

# Generated kernels carry the shared headers with them, as text.
set(prelude "")
foreach(header kernels/prelude engine/numeric/operations engine/numeric/portable
               engine/numeric/sincos engine/numeric/fast_math engine/search/island
               engine/search/genetic kernels/evolution)
  file(READ ${PROJECT_SOURCE_DIR}/${header}.hpp text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${header}.hpp)
  if(prelude)
    string(REGEX REPLACE "#include [^\n]*" "" text "${text}")
  endif()
  string(REPLACE "#pragma once" "" text "${text}")
  string(APPEND prelude "${text}")
endforeach()
file(CONFIGURE OUTPUT prelude.cpp @ONLY
  CONTENT [[namespace gavel { extern const char* const kernel_prelude = R"text(@prelude@)text"; }]])
target_sources(gavel PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/prelude.cpp)

if(NOT GAVEL_HAS_CUDA)
  target_sources(gavel PRIVATE no_cuda.cpp)
  return()
endif()

# The runtime is linked statically, and the driver, cuRAND and NVRTC are loaded on first use, so the
# program starts on a machine that has none of them.
add_library(gavel_cuda OBJECT cuda_device.cu curand_library.cpp generating.cpp nvrtc_compiler.cpp)
set_target_properties(gavel_cuda PROPERTIES CUDA_STANDARD 20 CUDA_RUNTIME_LIBRARY None)
target_include_directories(gavel_cuda SYSTEM PUBLIC ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
target_link_libraries(gavel_cuda PRIVATE gavel_private)
find_library(GAVEL_CUDART_LIBRARY cudart_static HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
target_sources(gavel PRIVATE $<TARGET_OBJECTS:gavel_cuda>)
target_link_libraries(gavel PRIVATE ${GAVEL_CUDART_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS} rt)
