# For `promtool test rules`: each alert fires for the target named bad, and for no other.
rule_files: [../../../docs/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - { series: 'tinore_up{target="bad"}', values: 0x10 }
      - { series: 'tinore_up{target="blip"}', values: 1 1 1 1 0 1x5 }
    alert_rule_test:
      - alertname: TinoreDown
        eval_time: 4m
        exp_alerts:
          - exp_labels: { severity: critical, target: bad }
            exp_annotations:
              summary: "bad is down; `tinore metrics` has printed why"
  - interval: 1m
    input_series:
      - { series: 'tinore_up{target="good"}', values: 1x5 }
    alert_rule_test:
      - { alertname: TinoreMetricsMissing, eval_time: 8m, exp_alerts: [] }
      - alertname: TinoreMetricsMissing
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: "Prometheus cannot reach `tinore metrics`"
  - interval: 1m
    input_series:
      - { series: 'tinore_store_full_ratio{target="bad"}', values: 0.95x10 }
      - { series: 'tinore_store_full_ratio{target="good"}', values: 0.85x10 }
    alert_rule_test:
      - alertname: TinoreStoreNearlyFull
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: critical, target: bad }
            exp_annotations:
              summary: "bad is over 90% full; see `tinore changes stats`"
  - interval: 1m
    input_series:
      - { series: 'tinore_store_full_ratio{target="bad"}', values: 0.6+0.001x60 }
      - { series: 'tinore_store_full_ratio{target="steady"}', values: 0.8x60 }
      - { series: 'tinore_store_full_ratio{target="young"}', values: 0+0.001x60 }
    alert_rule_test:
      - alertname: TinoreStoreFullSoon
        eval_time: 1h
        exp_alerts:
          - exp_labels: { severity: warning, target: bad }
            exp_annotations:
              summary: "bad will be full within a day at this rate"
  - interval: 1m
    input_series:
      - { series: 'tinore_ticks_per_second{target="bad"}', values: 12x10 }
      - { series: 'tinore_ticks_paused{target="bad"}', values: 0x10 }
      - { series: 'tinore_ticks_per_second{target="idle"}', values: 0x10 }
      - { series: 'tinore_ticks_paused{target="idle"}', values: 1x10 }
    alert_rule_test:
      - alertname: TinoreSlowTicks
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, target: bad }
            exp_annotations:
              summary: "bad lags; see the Timing page of `tinore top`"
  - interval: 1m
    input_series:
      - { series: 'tinore_tick_p99_seconds{target="bad"}', values: 0.08x10 }
      - { series: 'tinore_ticks_paused{target="bad"}', values: 0x10 }
      - { series: 'tinore_tick_p99_seconds{target="good"}', values: 0.01x10 }
      - { series: 'tinore_ticks_paused{target="good"}', values: 0x10 }
    alert_rule_test:
      - alertname: TinoreSlowTicks
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, target: bad }
            exp_annotations:
              summary: "bad lags; see the Timing page of `tinore top`"
  - interval: 1m
    input_series:
      - { series: 'tinore_board_last_reset_info{target="bad", cause="panic"}', values: 1x5 }
      - { series: 'tinore_uptime_seconds{target="bad"}', values: 0+60x5 }
      - { series: 'tinore_board_last_reset_info{target="asked", cause="requested"}', values: 1x5 }
      - { series: 'tinore_uptime_seconds{target="asked"}', values: 0+60x5 }
      - { series: 'tinore_board_last_reset_info{target="long ago", cause="panic"}', values: 1x5 }
      - { series: 'tinore_uptime_seconds{target="long ago"}', values: 9000+60x5 }
    alert_rule_test:
      - alertname: TinoreBoardReset
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: warning, target: bad, cause: panic }
            exp_annotations:
              summary: "bad restarted after a panic; see `tinore status`"
  - interval: 1m
    input_series:
      - { series: 'tinore_board_wifi_signal_dbm{target="bad"}', values: -82x15 }
      - { series: 'tinore_board_wifi_signal_dbm{target="good"}', values: -60x15 }
    alert_rule_test:
      - alertname: TinoreWeakWifi
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: warning, target: bad }
            exp_annotations:
              summary: "bad has weak Wi-Fi; move it nearer the router"
  - interval: 1m
    input_series:
      - { series: 'tinore_board_flash_wear_ratio{target="bad"}', values: 0.81x2 }
      - { series: 'tinore_board_flash_wear_ratio{target="good"}', values: 0.5x2 }
    alert_rule_test:
      - alertname: TinoreFlashWorn
        eval_time: 1m
        exp_alerts:
          - exp_labels: { severity: warning, target: bad }
            exp_annotations:
              summary: "bad has used 80% of its flash's life; back it up and replace it"
  - interval: 1m
    input_series:
      - { series: 'tinore_store_damaged_records_total{target="bad"}', values: 2x2 }
      - { series: 'tinore_store_damaged_records_total{target="good"}', values: 0x2 }
    alert_rule_test:
      - alertname: TinoreStoreDamaged
        eval_time: 1m
        exp_alerts:
          - exp_labels: { severity: critical, target: bad }
            exp_annotations:
              summary: "bad has damaged records; compare it with a backup"
