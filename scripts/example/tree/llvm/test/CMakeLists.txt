include(../cmake/InstalledLit.cmake)
foreach(helper FileCheck not count)
  find_program(${helper}_PATH ${helper} HINTS ${installed} PATH_SUFFIXES bin libexec/llvm REQUIRED)
  add_custom_command(OUTPUT ${CMAKE_BINARY_DIR}/bin/${helper}
    COMMAND ${CMAKE_COMMAND} -E create_symlink ${${helper}_PATH} ${CMAKE_BINARY_DIR}/bin/${helper})
  add_custom_target(${helper} DEPENDS ${CMAKE_BINARY_DIR}/bin/${helper})
endforeach()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(llvm-lit.in ${CMAKE_BINARY_DIR}/bin/llvm-lit @ONLY)
add_custom_target(llvm-test-depends DEPENDS opt llvm-split llvm-size FileCheck not count)
add_custom_target(check-llvm ${CMAKE_BINARY_DIR}/bin/llvm-lit -sv ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS llvm-test-depends USES_TERMINAL)
