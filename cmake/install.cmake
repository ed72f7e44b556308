include(CMakePackageConfigHelpers)

# What is installed is a shared library, so that its users need none of Gavel's own dependencies.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(gavel_shared SHARED ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(gavel_shared PRIVATE -Wl,--whole-archive $<TARGET_FILE:gavel> -Wl,--no-whole-archive gavel)
target_link_options(gavel_shared PRIVATE LINKER:-Bsymbolic-functions)
target_compile_features(gavel_shared INTERFACE cxx_std_20)
set_target_properties(gavel_shared PROPERTIES OUTPUT_NAME gavel EXPORT_NAME gavel
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  INSTALL_RPATH $ORIGIN/gavel)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME gavel)
install(TARGETS gavel_program)
install(TARGETS gavel_shared EXPORT gavel INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(GAVEL_HAS_MPI)
  install(TARGETS gavel_mpi DESTINATION ${CMAKE_INSTALL_LIBDIR}/gavel)
endif()
install(DIRECTORY engine/include/ TYPE INCLUDE)
install(EXPORT gavel NAMESPACE gavel:: FILE gavel-config.cmake
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/gavel)
write_basic_package_version_file(gavel-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/gavel-config-version.cmake
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/gavel)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs problems TYPE DOC)

function(gavel_generate kind destination name)
  add_custom_command(OUTPUT generated.${kind} DEPENDS gavel_program
    COMMAND gavel_program --generate ${kind} > generated.${kind})
  add_custom_target(gavel_${kind} ALL DEPENDS generated.${kind})
  install(FILES ${PROJECT_BINARY_DIR}/generated.${kind} DESTINATION ${destination} RENAME ${name})
endfunction()
gavel_generate(man ${CMAKE_INSTALL_MANDIR}/man1 gavel.1)
gavel_generate(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions gavel)
gavel_generate(zsh ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions _gavel)
gavel_generate(fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d gavel.fish)

# Only the archive carries the libraries. An RPATH, unlike a RUNPATH, serves what those need too.
foreach(target gavel_program gavel_shared)
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
endforeach()
install(CODE "set(program $<TARGET_FILE:gavel_program>)
              set(libraries ${CMAKE_INSTALL_LIBDIR}/gavel)
              set(notices ${CMAKE_INSTALL_DOCDIR}/third-party)
              include(${CMAKE_CURRENT_LIST_DIR}/bundle.cmake)"
  COMPONENT bundle EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME gavel-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The Gavel project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_BINARY_DIR}/by-generator.cmake)
file(CONFIGURE OUTPUT ${CPACK_PROJECT_CONFIG_FILE} @ONLY CONTENT [[
if(CPACK_GENERATOR STREQUAL "TGZ")
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS "@PROJECT_BINARY_DIR@" gavel bundle /)
endif()
]])
include(CPack)
