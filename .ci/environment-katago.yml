# The peer against which exported networks are checked.
name: spar-katago
channels:
  - conda-forge
  - nodefaults
dependencies:
  - katago=1.16.4=cpu*
