# Each exits with 77 where the system does not allow it namespaces of its own.
add_test(NAME SystemChaos.EveryAcknowledgedGameIsStoredOnceAndTheNetworkLearns
  COMMAND ${CMAKE_CURRENT_LIST_DIR}/chaos.py --spar $<TARGET_FILE:spar> --kills 12 --seed 1)
add_test(NAME SystemChaos.AFullDiskStopsTheRunAndItResumes
  COMMAND ${CMAKE_CURRENT_LIST_DIR}/full_disk.py --spar $<TARGET_FILE:spar>)
set_tests_properties(
  SystemChaos.EveryAcknowledgedGameIsStoredOnceAndTheNetworkLearns
  SystemChaos.AFullDiskStopsTheRunAndItResumes
  PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 77)
