//! `tinore metrics`, as Prometheus sees it.

use std::fs;
use std::net::TcpListener;

use crate::harness::{Process, Sandbox, wait_for};
use crate::prometheus::{Exporter, program, promtool};

const ALERTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/alerts.yml");
const ALERT_TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/alerts.test.yml");
const SEED: &str = "987654321987";

#[test]
fn a_target_that_stops_is_down_at_once_and_has_no_numbers_until_it_is_back() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve(&format!("--seed {SEED} --generator flat"));
    sandbox.ok("changes set 0 200 0 stone");
    sandbox.ok(&format!("bots {} --count 1 --duration 0s", server.game));
    let exporter = Exporter::start(&mut sandbox.command("metrics"));
    let body = exporter.scrape_with(r#"tinore_disconnects_total{target="world",reason="quit"} 1"#);
    for line in [
        "tinore_up{target=\"world\"} 1\n",
        "tinore_changes_used{target=\"world\"} 1\n",
        "# TYPE tinore_sent_bytes_total counter\n",
        "tinore_work_seconds_total{target=\"world\",phase=\"chunks\"} 0.",
    ] {
        assert!(body.contains(line), "{line} is not in {body}");
    }
    let key = fs::read_to_string(sandbox.path("world/admin.key")).unwrap();
    assert!(![SEED, key.trim(), "tinore_board"].iter().any(|text| body.contains(text)), "{body}");
    assert!(exporter.get("/").0.contains(" 404 "));

    drop(server);
    let body = exporter.get("/metrics").1;
    let samples: Vec<_> = body.lines().filter(|line| !line.starts_with('#')).collect();
    assert_eq!(samples, [r#"tinore_up{target="world"} 0"#]);
    exporter.process.err.find("world is down: its server is not running");
    let _server = sandbox.serve("");
    exporter.scrape_with(r#"tinore_changes_used{target="world"} 1"#);
}

#[test]
fn a_target_that_hangs_is_down_and_the_others_are_still_served() {
    let sandbox = Sandbox::new();
    let server = sandbox.serve("--generator flat");
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let hung = silent.local_addr().unwrap();
    let line = format!("metrics -t {hung} -t {} -t {hung}", server.remote());
    let exporter = Exporter::start(&mut sandbox.command(&line));
    let body = exporter.scrape_with(&format!("tinore_up{{target=\"{}\"}} 1", server.admin));
    assert_eq!(body.matches(&hung.to_string()).count(), 1, "{body}");
    assert!(body.contains(&format!("tinore_up{{target=\"{hung}\"}} 0\n")), "{body}");
}

#[test]
fn what_can_never_be_up_is_refused() {
    let sandbox = Sandbox::with_world();
    sandbox.ok("backup old.tinore");
    sandbox.refuses("metrics --listen 127.0.0.1:0 -t old.tinore", 2, "only a server has metrics");
    sandbox.refuses("metrics --listen 127.0.0.1:0 -t wrold", 1, "no world in wrold");
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    sandbox.refuses(&format!("metrics --listen {}", taken.local_addr().unwrap()), 1, "--listen");
}

#[test]
fn the_example_alerts_are_valid_and_fire_when_they_should() {
    promtool(&["check", "rules", "--lint-fatal", ALERTS], "");
    promtool(&["test", "rules", ALERT_TESTS], "");
}

#[test]
fn prometheus_scrapes_a_target_whatever_its_name() {
    let name = if cfg!(unix) { "a \"wörld\"\\n} 1\n# EOF" } else { "a wörld} 1" };
    let sandbox = Sandbox::new();
    let serve =
        Process::start(sandbox.command("serve --bind 127.0.0.1:0 --generator flat").arg(name));
    serve.err.find("Game: ");
    let exporter = Exporter::start(sandbox.command("metrics -t").arg(name));
    let job = format!(
        "{{ job_name: tinore, static_configs: [{{ targets: ['{}'] }}] }}",
        exporter.address
    );
    sandbox.write(
        "prometheus.yml",
        format!("global: {{ scrape_interval: 1s }}\nscrape_configs: [{job}]\n"),
    );
    let prometheus = Process::start(program("prometheus").current_dir(sandbox.path("")).args([
        "--config.file=prometheus.yml",
        "--storage.tsdb.path=data",
        "--web.listen-address=127.0.0.1:0",
        "--scrape.discovery-reload-interval=100ms",
    ]));
    let listening = prometheus.err.find("\"Listening on\"");
    let url = format!("http://{}", listening.rsplit("address=").next().unwrap().trim());
    prometheus.err.find("ready to receive");
    let sample = wait_for(|| {
        let found =
            promtool(&["query", "--format=json", "instant", &url, "tinore_players_max"], "");
        serde_json::from_str::<Vec<serde_json::Value>>(&found).unwrap().pop()
    });
    assert_eq!((&sample["metric"]["target"], &sample["value"][1]), (&name.into(), &"20".into()));
}
