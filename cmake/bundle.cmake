# Installs the shared libraries that `program` needs beyond the C and C++ run-times, with Debian's
# notice for each.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program} RESOLVED_DEPENDENCIES_VAR needed
  PRE_EXCLUDE_REGEXES "^(ld-|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so)")
foreach(library IN LISTS needed)
  file(INSTALL ${library} DESTINATION ${CMAKE_INSTALL_PREFIX}/${libraries} FOLLOW_SYMLINK_CHAIN)
  cmake_path(GET library FILENAME name)
  execute_process(COMMAND dpkg-query --search */${name} OUTPUT_VARIABLE owner)
  string(REGEX MATCH "^[^:]+" owner "${owner}")
  file(INSTALL /usr/share/doc/${owner}/copyright OPTIONAL
    DESTINATION ${CMAKE_INSTALL_PREFIX}/${notices}/${owner})
endforeach()
