//! `tinore metrics` for a board.

use crate::Desk;
use crate::prometheus::Exporter;

#[test]
fn a_board_has_every_metric_that_the_alerts_use_and_its_port_stays_free() {
    let desk = Desk::new();
    let exporter = Exporter::start(&mut desk.sandbox.command("metrics -t tty"));
    let body = exporter.scrape_with(r#"tinore_up{target="tty"} 1"#);
    let words =
        include_str!("../../../docs/alerts.yml").split(|c: char| !c.is_alphanumeric() && c != '_');
    for name in words.filter(|word| word.starts_with("tinore_")) {
        assert!(body.contains(&format!("\n{name}{{target=\"tty\"")), "{name} is not in {body}");
    }
    desk.sandbox.ok("status -t tty");
}
