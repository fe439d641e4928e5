groups:
  - name: spar
    rules:
      # First, a run that was seen within a day, and whose target is down or gone. One
      # that has moved, or has given its target to another run, does not count.
      # Then, targets of Spar's without any learner, for however long.
      - alert: SparLearnerDown
        expr: |
          max by (job, namespace, run_id) (
            max_over_time(spar_run_info[1d])
              unless on (run_id) spar_run_info
              unless on (job, instance) spar_run_info
          )
          or on (job, namespace) (
            count by (job, namespace) (up{job="spar"} or up{app_kubernetes_io_name="spar"})
              unless on (job, namespace) spar_run_info
          )
        for: 10m
        annotations:
          summary: The learner is down, or its target is gone
      - alert: SparLearnerAway
        expr: max by (job, namespace) (spar_worker_connected) == 0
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
          summary: Training went wrong, and went back to earlier weights
      - alert: SparLearnerBehind
        expr: rate(spar_learner_deferred_calls_total[5m]) > 0
        for: 15m
        annotations:
          summary: The actors play more games than the learner can take
      # Deeper searches hold the reuse at a third of its target, for as long as they can.
      - alert: SparTrainingBehind
        expr: |
          spar_run_reuse < spar_run_target_reuse / 4
            and ignoring (role) spar_run_limited_by{role="training"} == 1
        for: 30m
        annotations:
          summary: Games get under a quarter of their training; spar status says how many trainers to add
