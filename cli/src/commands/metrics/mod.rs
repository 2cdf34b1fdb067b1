//! `tinore metrics`: serves the readings of one or more targets to Prometheus.

mod families;
mod probe;

use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use prometheus_client::encoding::prometheus_text::{CONTENT_TYPE, encode};
use prometheus_client::registry::Registry;
use signal_hook::consts::TERM_SIGNALS;
use tinore_link::Target;
use tiny_http::{Header, Method, Request, Response, Server};

use self::families::Scrape;
use self::probe::Probe;
use super::serve::parse_address;
use crate::global::Global;
use crate::output::{note, usage_error};

const PATH: &str = "/metrics";
const STOP_CHECK: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub struct Args {
    /// Where Prometheus connects. Whoever can reach it can read the figures
    #[arg(long, value_name = "ADDR:PORT", default_value = "127.0.0.1:25590")]
    #[arg(value_parser = parse_address)]
    listen: SocketAddr,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<()> {
    let mut targets = global.targets_to_read()?;
    // Prometheus rejects a sample that it is given twice.
    targets.sort_by_key(Target::to_string);
    targets.dedup_by_key(|target| target.to_string());
    targets.iter().try_for_each(check_can_run)?;
    let stop = Arc::new(AtomicBool::new(false));
    for &signal in TERM_SIGNALS {
        signal_hook::flag::register(signal, stop.clone())?;
    }
    let server = Server::http(args.listen).map_err(|error| {
        anyhow!("cannot listen on {}: {error}; choose another address with --listen", args.listen)
    })?;
    note!("Metrics: http://{}{PATH}", server.server_addr());

    let probes = Arc::new(Mutex::new(targets.into_iter().map(Probe::new).collect::<Vec<_>>()));
    // So that a wrong key is known now, and not at the first scrape.
    scrape(&probes)?;
    while !stop.load(Ordering::Relaxed) {
        if let Some(request) = server.recv_timeout(STOP_CHECK).context("cannot take connections")? {
            let probes = probes.clone();
            // A client that stalls holds up nobody else, and one that has gone needs no answer.
            thread::spawn(move || answer(request, &probes).ok());
        }
    }
    Ok(())
}

fn check_can_run(target: &Target) -> anyhow::Result<()> {
    match target {
        Target::Backup(_) => Err(usage_error(format!(
            "{target} is a file, and only a server has metrics; name a world, a board or HOST:PORT"
        ))),
        Target::Folder(folder) => {
            ensure!(folder.has_world(), "there is no world in {folder}; name one with --target");
            Ok(())
        }
        _ => Ok(()),
    }
}

fn answer(request: Request, probes: &Mutex<Vec<Probe>>) -> anyhow::Result<()> {
    let response = match (request.method(), request.url().split('?').next()) {
        (Method::Get | Method::Head, Some(PATH)) => {
            let header = Header::from_bytes("Content-Type", CONTENT_TYPE).expect("it is ASCII");
            Response::from_string(scrape(probes)?).with_header(header)
        }
        (_, Some(PATH)) => Response::from_string("Use GET.\n").with_status_code(405),
        _ => Response::from_string(format!("The metrics are at {PATH}.\n")).with_status_code(404),
    };
    Ok(request.respond(response)?)
}

/// One at a time, so that no target is asked twice at once.
fn scrape(probes: &Mutex<Vec<Probe>>) -> anyhow::Result<String> {
    let mut probes = probes.lock().unwrap_or_else(PoisonError::into_inner);
    probes.iter_mut().for_each(Probe::ask);
    let readings = probes.iter_mut().map(|probe| (probe.label(), probe.collect()));
    let (mut registry, mut text) = (Registry::with_prefix("tinore"), String::new());
    registry.register_collector(Box::new(Scrape(readings.collect())));
    encode(&mut text, &registry)?;
    Ok(text)
}
