# The page of `spar serve`.
