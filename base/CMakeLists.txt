spar_library(base USES absl::check absl::cleanup absl::crc32c absl::flat_hash_map absl::flat_hash_set
             absl::log absl::status absl::statusor absl::str_format absl::strings
             absl::synchronization absl::time)
