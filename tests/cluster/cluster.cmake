# Scripts that start other people's servers. They end with 77 when a program is missing.
function(spar_cluster_test name script)
  add_test(NAME SystemCluster.${name}
    COMMAND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${script} $<TARGET_FILE:spar> ${ARGN})
  set_tests_properties(SystemCluster.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()

spar_cluster_test(SlurmRequeuesTheJobAndTheRunGoesOn slurm_run)
spar_cluster_test(SlurmTasksGetTheirRolesCoresAndGpus slurm_layout)
spar_cluster_test(SlurmWorkersFindAPlugin slurm_plugin ${PROJECT_BINARY_DIR}/plugins/connect4.so)
spar_cluster_test(ApptainerImageOutlastsSlurmsStop slurm_apptainer)
spar_cluster_test(KubernetesAcceptsTheManifestsAndTheirCommandsTrain kubernetes)
spar_cluster_test(PrometheusAndTensorBoardSeeEveryRole monitoring)

add_library(nss_module MODULE ${CMAKE_CURRENT_LIST_DIR}/nss_module.cc)
spar_cluster_test(NodeNamesResolveThroughNss resolver $<TARGET_FILE:nss_module>)
