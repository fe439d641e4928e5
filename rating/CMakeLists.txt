find_package(Eigen3 CONFIG REQUIRED)

spar_library(rating USES spar_base)
target_link_libraries(spar_rating PRIVATE Eigen3::Eigen)
