//! Prometheus's own programs, and a running `tinore metrics` for them to look at.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::harness::{Outcome, Process};

/// From where `cargo xtask test` unpacks it, or else from the PATH.
pub fn program(name: &str) -> Command {
    let unpacked =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/prometheus/usr/bin").join(name);
    let path = if unpacked.exists() { &unpacked } else { Path::new(name) };
    let is_there = Command::new(path).arg("--version").output().is_ok();
    assert!(is_there, "{name} is missing; `cargo xtask test` installs it");
    let mut command = Command::new(path);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

#[track_caller]
pub fn promtool(arguments: &[&str], input: &str) -> String {
    let Outcome { code, out, err } =
        Process::start(program("promtool").args(arguments)).with_input(input).finish();
    assert_eq!(code, Some(0), "promtool {arguments:?}: {out}{err}");
    out
}

pub struct Exporter {
    pub process: Process,
    pub address: String,
}

impl Exporter {
    pub fn start(command: &mut Command) -> Self {
        let process = Process::start(command.args(["--listen", "127.0.0.1:0"]));
        let address = process.err.find("Metrics: ").split('/').nth(2).unwrap().to_owned();
        Self { process, address }
    }

    /// The head and the body.
    pub fn get(&self, path: &str) -> (String, String) {
        let (mut stream, mut response) =
            (TcpStream::connect(&self.address).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.0\r\n\r\n").unwrap();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head.into(), body.into())
    }

    /// The first scrape that has `line`, once promtool has passed it.
    #[track_caller]
    pub fn scrape_with(&self, line: &str) -> String {
        let has_line = |body: &String| body.lines().any(|own| own == line);
        let body = crate::harness::wait_for(|| Some(self.get("/metrics").1).filter(has_line));
        promtool(&["check", "metrics"], &body);
        body
    }
}
