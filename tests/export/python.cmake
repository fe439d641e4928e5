# What Spar exports, read by the programs that it is meant for. SPAR_PYTHON names a Python with the
# packages of .ci/environment-python.yml.
file(GLOB scripts CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*_test.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME Python.${name}
    COMMAND sh -c [[[ -n "$SPAR_PYTHON" ] || exit 77; exec "$SPAR_PYTHON" -B "$0" -v]] ${script})
  set_tests_properties(Python.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900
    ENVIRONMENT "SPAR=$<TARGET_FILE:spar>;PYTHONPATH=${PROJECT_SOURCE_DIR}/examples/python")
endforeach()
