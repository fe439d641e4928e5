# The SQLite that deploy/bundle packs. That of environment.yml loads ICU, which Spar does not use
# and which would be a quarter of the bundle. This build cannot share an environment with CMake.
name: spar-bundle
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libsqlite=3.54.1=*_100
