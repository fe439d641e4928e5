# The ordinary build replays the corpus. CMakeLists.txt here builds the fuzzer.
spar_tests(fuzz spar_engine)
