# Metrics and event files.
