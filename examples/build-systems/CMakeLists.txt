# Compiles OpenCL C to PTX with its reflection, and again when the source or a header changes.
cmake_minimum_required(VERSION 3.20)
project(kernels LANGUAGES NONE)

find_program(OCL_OPT ocl-opt REQUIRED)

# Makes NAME.ptx and NAME.json in the build folder. Further arguments go to ocl-opt.
function(add_kernels name source)
  cmake_path(ABSOLUTE_PATH source)
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  add_custom_command(
    OUTPUT "${stem}.ptx" "${stem}.json"
    COMMAND "${OCL_OPT}" --target=cuda --emit=asm ${ARGN} "${source}"
            -o "${stem}.ptx" "--reflect=${stem}.json" -MD -MF "${stem}.d"
    DEPENDS "${source}" "${OCL_OPT}"
    DEPFILE "${stem}.d"
    COMMENT "Lowering ${name}"
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS "${stem}.ptx")
endfunction()

add_kernels(brighten brighten.cl -mcpu=sm_75)
