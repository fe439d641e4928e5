spar_tests(web spar_web)
