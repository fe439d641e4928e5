groups:
  - name: spar
    rules:
      - alert: SparLearnerAway
        expr: max by (job) (spar_worker_connected) == 0
        for: 10m
        annotations:
          summary: No worker can reach the learner
      # A learner that is ahead of its actors waits for data by design.
      - alert: SparRunStalled
        expr: spar_run_stalled{cause!="waiting_for_data"} == 1
        for: 10m
        annotations:
          summary: "The run is stalled: {{ $labels.cause }}"
      - alert: SparGamesRejected
        expr: delta(spar_run_rejected_games[10m]) > 0
        annotations:
          summary: The learner is rejecting games; spar status names their sender
      - alert: SparTrainingRolledBack
        expr: delta(spar_run_rollbacks[30m]) > 0
        annotations:
          summary: A loss was not finite, and training went back to a checkpoint
      - alert: SparLearnerBehind
        expr: rate(spar_learner_deferred_calls_total[5m]) > 0
        for: 15m
        annotations:
          summary: The actors play more games than the learner can take
