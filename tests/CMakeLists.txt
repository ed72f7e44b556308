find_package(Catch2 REQUIRED)
include(Catch)

add_executable(gavel_tests
  support/backends.cpp support/main.cpp support/oracle.cpp support/planted.cpp
  support/problems.cpp support/simulated_device.cpp
  numeric/numbers_test.cpp
  model/model_test.cpp
  native/machine_code_test.cpp
  formats/errors_test.cpp formats/reading_test.cpp formats/arrays_test.cpp
  formats/ampl_test.cpp formats/smtlib_test.cpp formats/wolfram_test.cpp
  verify/verifier_test.cpp
  search/search_test.cpp
  proof/enclosure_test.cpp proof/planted_test.cpp proof/verdict_test.cpp
  checker/arithmetic_test.cpp checker/certificate_test.cpp
  kernels/backends_test.cpp kernels/generated_test.cpp kernels/random_test.cpp
  run/solve_test.cpp run/black_box_test.cpp run/cluster_test.cpp run/reserve_test.cpp
  code/tracing_test.cpp
  sweep/sweep_test.cpp
  cli/program_test.cpp)
target_include_directories(gavel_tests PRIVATE .)
target_link_libraries(gavel_tests PRIVATE gavel::gavel gavel_private Catch2::Catch2 ${CMAKE_DL_LIBS})
target_compile_options(gavel_tests PRIVATE -O1)  # Catch2's macros are slow to optimize.
gavel_precompile(gavel_tests nlohmann/json.hpp support/catch.hpp)
gavel_unite_by_folder(gavel_tests)
set_source_files_properties(support/main.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(gavel_tests gavel_program)
if(GAVEL_HAS_CUDA)
  target_compile_definitions(gavel_tests PRIVATE GAVEL_HAS_CUDA)
  target_include_directories(gavel_tests SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
endif()
catch_discover_tests(gavel_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:" TIMEOUT 600)

if(TARGET gavel_lanes_avx2 AND NOT GAVEL_SANITIZE)
  foreach(name avx2 avx512)
    add_test(NAME "the ${name} object shares no code with other instruction sets"
      COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DNAME=${name}
              -DOBJECT=$<TARGET_OBJECTS:gavel_lanes_${name}>
              -P ${CMAKE_CURRENT_SOURCE_DIR}/cpu/private_symbols.cmake)
  endforeach()
endif()
