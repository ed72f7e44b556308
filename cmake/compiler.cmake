# What every target that sees the engine's private headers compiles with.
add_library(gavel_private INTERFACE)
target_include_directories(gavel_private INTERFACE
  ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/engine ${PROJECT_SOURCE_DIR}/engine/include)
target_link_libraries(gavel_private INTERFACE
  gavel_fmt gavel_MPFR gavel_GMP gavel_json gavel_Random123 gavel_robin_map)

# Outward rounding, and equal bits on the CPU and the GPU, need each operation rounded as written.
set(cxx_flags -ffp-contract=off -fno-fast-math -fno-math-errno -fno-semantic-interposition
              -Wall -Wextra -Wpedantic)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
  # It sees overflows in its own std::string (GCC bug 105329).
  list(APPEND cxx_flags -Wno-restrict -Wno-stringop-overflow -Wno-array-bounds
                        -Wno-free-nonheap-object)
endif()
set(cuda_flags --fmad=false -Xcompiler=-ffp-contract=off,-Wall,-Wextra)
if(GAVEL_STRICT)
  list(APPEND cxx_flags -Werror)
  list(APPEND cuda_flags --Werror=all-warnings)
endif()
target_compile_options(gavel_private INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${cxx_flags}>" "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")

# Most of a file's compile time would go on these.
function(gavel_precompile target)
  foreach(header algorithm chrono filesystem functional map ranges fmt/format.h gmpxx.h
                 tsl/robin_map.h ${ARGN})
    target_precompile_headers(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>")
  endforeach()
endfunction()

# Under CMAKE_UNITY_BUILD each folder is compiled as one file, in about half the time.
function(gavel_unite_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

if(GAVEL_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizers}>")
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()
