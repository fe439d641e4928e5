spar_tests(monitor spar_monitor spar_events)
