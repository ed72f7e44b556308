set(PYBIND11_FINDPYTHON ON)
find_package(Python COMPONENTS Interpreter Development.Module)
if(NOT Python_Development.Module_FOUND)
  message(FATAL_ERROR "Python's headers were not found. On Debian and Ubuntu, install python3-dev.")
endif()
find_package(pybind11 CONFIG REQUIRED)

# Like the program, it sees the public headers and nothing beneath them.
pybind11_add_module(_core MODULE NO_EXTRAS formulas.cpp module.cpp problems.cpp results.cpp runs.cpp)
set_target_properties(_core PROPERTIES UNITY_BUILD ON)
target_compile_options(_core PRIVATE ${cxx_flags} -Os)
target_link_libraries(_core PRIVATE gavel::gavel)
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)

install(TARGETS _core DESTINATION gavel COMPONENT python)
install(TARGETS gavel_program DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
if(GAVEL_HAS_MPI)
  install(TARGETS gavel_mpi DESTINATION ${SKBUILD_DATA_DIR}/lib/gavel COMPONENT python)
endif()
