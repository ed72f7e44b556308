add_library(gavel STATIC
  support/files.cpp support/source.cpp support/text.cpp support/workers.cpp
  numeric/big_interval.cpp numeric/interval.cpp numeric/precise.cpp numeric/rational.cpp
  model/collect.cpp model/expand_angles.cpp model/expansion.cpp model/factor.cpp model/folding.cpp
  model/graph.cpp
  model/jacobian.cpp model/model.cpp model/simplify.cpp model/sparse_solve.cpp model/squares.cpp
  model/symbol.cpp model/steps.cpp model/tape.cpp
  formats/expression_parser.cpp formats/json_document.cpp formats/lexer.cpp formats/point_file.cpp
  formats/problem_file.cpp formats/certificate.cpp formats/declarations.cpp formats/expander.cpp
  formats/expression_indices.cpp formats/family.cpp formats/problem_writer.cpp formats/reading.cpp
  formats/foreign/bounds.cpp formats/foreign/builder.cpp formats/foreign/claims.cpp
  formats/foreign/doubts.cpp
  formats/ampl/expressions.cpp formats/ampl/model_file.cpp formats/ampl/stream.cpp
  formats/smtlib/script.cpp formats/smtlib/terms.cpp formats/smtlib/theory.cpp
  formats/smtlib/tokens.cpp
  formats/wolfram/arithmetic.cpp formats/wolfram/characters.cpp formats/wolfram/conditions.cpp
  formats/wolfram/control.cpp formats/wolfram/definitions.cpp formats/wolfram/evaluator.cpp
  formats/wolfram/formulas.cpp formats/wolfram/lists.cpp formats/wolfram/matrices.cpp
  formats/wolfram/parser.cpp formats/wolfram/rules.cpp formats/wolfram/script.cpp
  formats/wolfram/terms.cpp formats/wolfram/tokens.cpp
  code/editor.cpp code/expr.cpp
  verify/domain.cpp verify/rigorous.cpp verify/verifier.cpp
  search/archipelago.cpp search/judge.cpp search/landscape.cpp search/penalties.cpp
  search/refinement.cpp search/repair.cpp search/repair_tape.cpp
  search/search.cpp search/sizing.cpp search/slsqp.cpp
  proof/boxes.cpp proof/lemmas.cpp proof/lowering.cpp proof/planner.cpp proof/prover.cpp
  proof/relaxation.cpp proof/open_work.cpp
  proof/certificate_writer.cpp proof/journal.cpp proof/slopes.cpp
  checker/checker.cpp checker/contractor.cpp checker/enclosures.cpp checker/functions.cpp
  checker/heading.cpp checker/identities.cpp checker/plain.cpp checker/range.cpp checker/refuter.cpp
  checker/descent.cpp checker/statement.cpp checker/tree.cpp
  cpu/host_bounder.cpp cpu/host_population.cpp cpu/instruction_sets.cpp cpu/reference.cpp
  cpu/opaque_population.cpp cpu/tape_runner.cpp
  run/batch.cpp run/black_box.cpp run/relay_bounder.cpp run/relay_population.cpp run/reserve.cpp
  run/agreement.cpp run/compare.cpp run/evaluation.cpp run/json_output.cpp run/names.cpp
  run/options.cpp run/problem.cpp run/proof_run.cpp run/explain.cpp run/session.cpp
  run/solve.cpp run/text_output.cpp run/verification.cpp run/foreign_output.cpp
  run/checkpoint.cpp run/identity.cpp run/proof_sharing.cpp run/split_backend.cpp run/crew.cpp
  sweep/blocks.cpp sweep/jobs.cpp sweep/journal.cpp sweep/lanes.cpp sweep/lifting.cpp
  sweep/output.cpp sweep/parameters.cpp sweep/schedule.cpp sweep/sweep.cpp sweep/table.cpp
  sweep/table_reader.cpp
  report/chart.cpp report/map.cpp report/page.cpp report/runs.cpp report/slice.cpp)
add_library(gavel::gavel ALIAS gavel)
gavel_precompile(gavel)
gavel_unite_by_folder(gavel)
target_compile_features(gavel PUBLIC cxx_std_20)
target_include_directories(gavel PUBLIC include)
target_link_libraries(gavel PRIVATE gavel_private
  gavel_cereal gavel_csv gavel_NLopt gavel_SLEEF gavel_TBB gavel_utf8proc Threads::Threads)
set_source_files_properties(run/names.cpp PROPERTIES
  COMPILE_DEFINITIONS GAVEL_VERSION="${PROJECT_VERSION}")

# The lane code is compiled once for each instruction set, and one is chosen at run time.
function(gavel_add_lanes name)
  add_library(gavel_lanes_${name} OBJECT cpu/lanes.cpp)
  target_link_libraries(gavel_lanes_${name} PRIVATE gavel_private gavel_Highway gavel_SLEEF)
  target_compile_definitions(gavel_lanes_${name} PRIVATE
    GAVEL_LANES=${name} GAVEL_LANES_NAME="${name}" HWY_COMPILE_ONLY_STATIC
    HWY_DISABLE_PCLMUL_AES HWY_DISABLE_F16C HWY_IS_DEBUG_BUILD=0)
  # Unoptimized, it would emit small inline functions that the linker could share with other code.
  target_compile_options(gavel_lanes_${name} PRIVATE ${ARGN} $<IF:$<BOOL:${GAVEL_SANITIZE}>,-O1,-O3>)
  if(GAVEL_SANITIZE)  # These take many minutes to compile here. They cover the scalar instances.
    target_compile_options(gavel_lanes_${name} PRIVATE
      -fno-sanitize=undefined -fno-sanitize-address-use-after-scope)
  endif()
  target_sources(gavel PRIVATE $<TARGET_OBJECTS:gavel_lanes_${name}>)
endfunction()

gavel_add_lanes(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(avx2 -mavx2 -mfma -mbmi -mbmi2)
  gavel_add_lanes(avx2 ${avx2})
  gavel_add_lanes(avx512 ${avx2} -mavx512f -mavx512cd -mavx512vl -mavx512dq -mavx512bw)
  target_sources(gavel PRIVATE
    native/registers.cpp native/schedule.cpp native/trace.cpp native/x86.cpp)
  gavel_find(Xbyak HEADER xbyak/xbyak.h PACKAGE libxbyak-dev)
  target_link_libraries(gavel PRIVATE gavel_Xbyak)
else()
  target_sources(gavel PRIVATE native/elsewhere.cpp)
endif()

# The program sees the public headers, and nothing beneath them.
add_executable(gavel_program cli/ampl.cpp cli/arguments.cpp cli/commands.cpp cli/mpi.cpp
  cli/interrupt.cpp cli/main.cpp cli/progress_line.cpp cli/reference.cpp)
set_target_properties(gavel_program PROPERTIES OUTPUT_NAME gavel
  INSTALL_RPATH $ORIGIN/../${CMAKE_INSTALL_LIBDIR}/gavel)
target_compile_options(gavel_program PRIVATE ${cxx_flags})
target_link_libraries(gavel_program PRIVATE gavel::gavel gavel_CLI11 gavel_fmt ${CMAKE_DL_LIBS})

if(GAVEL_HAS_MPI)
  add_library(gavel_mpi MODULE mpi/plugin.cpp)
  target_include_directories(gavel_mpi PRIVATE include)
  target_compile_options(gavel_mpi PRIVATE ${cxx_flags})
  target_link_libraries(gavel_mpi PRIVATE MPI::MPI_CXX)
  set_target_properties(gavel_mpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  set_target_properties(gavel_program PROPERTIES BUILD_RPATH $ORIGIN)
  add_dependencies(gavel_program gavel_mpi)
endif()

if(SKBUILD)
  add_subdirectory(python)
endif()
