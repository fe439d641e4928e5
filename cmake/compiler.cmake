# Language level, warnings and the compiler cache.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# These are from 2008, and anything newer is chosen at run time. With SSE4.2, the
# headers of Abseil and Protobuf would hash otherwise than their packaged libraries.
add_compile_options(-march=x86-64 -msse4.1 -mpopcnt -mtune=generic -fno-math-errno
                    -fno-semantic-interposition -Wall -Wextra)
# A project that takes Spar in may have no build type, and the kernels are useless unoptimised.
add_compile_options($<$<CONFIG:>:-O2> $<$<CONFIG:>:-DNDEBUG>)
if(SPAR_WERROR)
  add_compile_options(-Werror)
endif()

find_program(SPAR_CCACHE ccache)
if(SPAR_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Relative paths let every clone share the cached objects.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${SPAR_CCACHE} base_dir=${PROJECT_SOURCE_DIR})
endif()
