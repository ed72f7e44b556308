# The linker keeps one copy of each inline function. A copy built for AVX-512 would crash elsewhere.
execute_process(COMMAND ${NM} --demangle --defined-only --extern-only ${OBJECT}
                OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
if(NOT listing MATCHES "gavel::${NAME}::kernels")
  message(FATAL_ERROR "The table of kernels is missing:\n${listing}")
endif()
string(REGEX MATCHALL " [TW] [^\n]*" functions "${listing}")
list(FILTER functions EXCLUDE REGEX "gavel::${NAME}::|hwy::N_AVX")
if(functions)
  message(FATAL_ERROR "These functions could be shared:\n${functions}")
endif()
