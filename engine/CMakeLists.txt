spar_library(engine FOLDERS . analysis any_game dxp gnubg gtp hub players process session USES spar_search)
target_compile_definitions(spar_engine PRIVATE SPAR_VERSION="${PROJECT_VERSION}")
