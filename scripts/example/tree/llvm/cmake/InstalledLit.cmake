# lit and its helpers are the real ones, from Debian's LLVM or from beside the Python on PATH.
file(GLOB installed /usr/lib/llvm-*)
list(SORT installed ORDER DESCENDING)
find_program(PYTHON_ON_PATH python3 REQUIRED)
cmake_path(SET prefix NORMALIZE ${PYTHON_ON_PATH}/../..)
file(GLOB packages ${prefix}/lib/python3*/site-packages)
list(APPEND installed ${prefix})
find_path(LIT_DIR lit/main.py HINTS ${installed} ${packages} PATH_SUFFIXES build/utils/lit REQUIRED)
find_program(LIT_PYTHON python3 HINTS /usr/bin)
