groups:
  - name: spar
    rules:
      - alert: SparLearnerAway
        expr: max by (job) (spar_worker_connected) == 0
        for: 10m
        annotations:
          summary: No worker can reach the learner
      - alert: SparRunStalled
        expr: spar_run_stalled == 1
        for: 10m
        annotations:
          summary: "The run is stalled: {{ $labels.cause }}"
      - alert: SparGamesRejected
        expr: delta(spar_run_rejected_games[10m]) > 0
        annotations:
          summary: The learner is rejecting games; spar status names their sender
      - alert: SparLearnerBehind
        expr: rate(spar_learner_deferred_calls_total[5m]) > 0
        for: 15m
        annotations:
          summary: The actors play more games than the learner can take
