# Example alerts for `tinore metrics`. Name this file under `rule_files` in prometheus.yml.
groups:
  - name: tinore
    rules:
      - alert: TinoreDown
        expr: tinore_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.target }} is down; `tinore metrics` has printed why"

      - alert: TinoreMetricsMissing
        expr: absent(tinore_up)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Prometheus cannot reach `tinore metrics`"

      - alert: TinoreStoreNearlyFull
        expr: tinore_store_full_ratio > 0.9
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.target }} is over 90% full; see `tinore changes stats`"

      # One large fill in a world that is mostly empty is no trend.
      - alert: TinoreStoreFullSoon
        expr: tinore_store_full_ratio > 0.5 and predict_linear(tinore_store_full_ratio[6h], 86400) > 1
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.target }} will be full within a day at this rate"

      - alert: TinoreSlowTicks
        expr: (tinore_ticks_per_second < 18 or tinore_tick_p99_seconds > 0.05) and tinore_ticks_paused == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.target }} lags; see the Timing page of `tinore top`"

      - alert: TinoreBoardReset
        expr: tinore_board_last_reset_info{cause=~"panic|watchdog|brownout"} and ignoring (cause) tinore_uptime_seconds < 900
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.target }} restarted after a {{ $labels.cause }}; see `tinore status`"

      - alert: TinoreWeakWifi
        expr: avg_over_time(tinore_board_wifi_signal_dbm[10m]) < -75
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.target }} has weak Wi-Fi; move it nearer the router"

      - alert: TinoreFlashWorn
        expr: tinore_board_flash_wear_ratio > 0.8
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.target }} has used 80% of its flash's life; back it up and replace it"

      - alert: TinoreStoreDamaged
        expr: tinore_store_damaged_records_total > 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.target }} has damaged records; compare it with a backup"
