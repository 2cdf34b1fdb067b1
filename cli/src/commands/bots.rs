//! `tinore bots`: players who need no Minecraft.

use std::collections::BTreeMap;
use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

use anyhow::Context;
use indicatif::{HumanBytes, HumanCount};
use serde_json::{Value, json};
use signal_hook::consts::TERM_SIGNALS;
use tinore_bots::{Crowd, Mishap, Report, Stop};
use tinore_desktop::{allow_many_sockets, reachable};
use tinore_schemas::PlayerName;
use tinore_schemas::admin::GAME_PORT;

use crate::confirm::Plan;
use crate::global::Global;
use crate::output::{Reported, count, note, printable, report, usage_error};

#[derive(clap::Args)]
pub struct Args {
    /// The server's game port, as typed in Minecraft
    #[arg(value_name = "ADDR:PORT", value_parser = parse_server)]
    address: SocketAddr,
    /// How many join
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = parse_count)]
    count: u16,
    /// How long they stay once all have joined, such as 90s or 2h
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = parse_duration)]
    duration: Duration,
    /// Let them dig soil, build with it and hunt; without this they change nothing
    #[arg(long)]
    build: bool,
    /// What their names start with; two crowds on one server need different ones
    #[arg(long, default_value = "bot", value_parser = parse_prefix)]
    prefix: PlayerName,
}

fn parse_server(text: &str) -> Result<SocketAddr, &'static str> {
    let text = text.trim();
    let found = text.to_socket_addrs().or_else(|_| (text, GAME_PORT).to_socket_addrs());
    let found = found.ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.map(reachable).ok_or("give a server's address and game port, such as localhost:25565")
}

fn parse_count(text: &str) -> Result<u16, String> {
    let count = text.trim().parse().ok().filter(|count| (1..=Crowd::MOST).contains(count));
    count.ok_or(format!("give a number from 1 to {}", Crowd::MOST))
}

fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(text).map_err(|_| "give a time with its unit, such as 30s or 5m")
}

fn parse_prefix(text: &str) -> Result<PlayerName, String> {
    let prefix = PlayerName::new(text).filter(|_| text.len() <= Crowd::PREFIX_LEN);
    prefix.ok_or(format!("give 1 to {} letters, digits and underscores", Crowd::PREFIX_LEN))
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<()> {
    if global.is_target_typed {
        return Err(usage_error("bots join the game port at ADDR:PORT; leave out --target"));
    }
    let Args { address, duration, build, prefix, .. } = args;
    let crowd =
        Crowd { address, count: args.count, prefix, duration: Some(duration), may_build: build };
    let plan = format!(
        "{} to {address} for {}, {}.",
        count(crowd.count, "bot"),
        humantime::format_duration(duration),
        if build { "to dig and build" } else { "to walk and change nothing" }
    );
    if global.dry_run {
        let facts = json!({ "address": address, "count": crowd.count, "build": build });
        return Plan { words: format!("send {plan}"), facts }.show(global);
    }
    allow_many_sockets();
    let stop = Stop::default();
    for &signal in TERM_SIGNALS {
        signal_hook::flag::register(signal, stop.clone())?;
    }
    note!("Sending {plan} Ctrl-C ends it sooner.");
    let outcome = crowd.run(&stop).context("cannot start the bots")?;
    let facts = to_json(&crowd, &outcome);
    report(global, &facts, to_words(&crowd, &outcome))?;
    if outcome.mishaps.is_empty() { Ok(()) } else { Err(Reported.into()) }
}

/// The median and the greatest.
fn spread<T: Copy + Ord>(values: &[T]) -> Option<[T; 2]> {
    let mut values = values.to_vec();
    values.sort();
    Some([*values.get(values.len() / 2)?, *values.last()?])
}

fn spread_ms(times: &[Duration]) -> Option<[f64; 2]> {
    spread(times).map(|both| both.map(|time| time.as_micros() as f64 / 1000.0))
}

fn to_json(crowd: &Crowd, report: &Report) -> Value {
    let times =
        |times| spread_ms(times).map(|[median, max]| json!({ "median": median, "max": max }));
    let mishaps = |had_joined| -> Value {
        let those = report.mishaps.iter().filter(|mishap| mishap.had_joined == had_joined);
        those.map(|Mishap { name, reason, .. }| json!({ "name": name, "reason": reason })).collect()
    };
    let tally = report.tally;
    json!({
        "count": crowd.count, "joined": report.join_times.len(),
        "refused": mishaps(false), "dropped": mishaps(true),
        "seconds": report.elapsed.as_millis() as f64 / 1000.0,
        "join_ms": times(&report.join_times), "round_trip_ms": times(&report.round_trips),
        "players_in_sight": spread(&report.players_in_sight).map(|[median, _]| median),
        "chunks_received": tally.chunks_received, "bytes_received": tally.bytes_received,
        "blocks_walked": tally.blocks_walked, "blocks_dug": tally.blocks_dug,
        "blocks_placed": tally.blocks_placed, "messages_said": tally.messages_said,
        "deaths": tally.deaths, "corrections": tally.corrections,
    })
}

fn to_words(crowd: &Crowd, report: &Report) -> String {
    let (joined, seconds) = (report.join_times.len(), report.elapsed.as_secs_f64());
    let mut lines =
        vec![format!("Joined      {joined} of {}, in a run of {seconds:.1} s", crowd.count)];
    for (label, times) in [("Join time", &report.join_times), ("Round trip", &report.round_trips)] {
        let line = |[median, max]: [f64; 2]| {
            format!("{label:<11} median {median:.1} ms, worst {max:.1} ms")
        };
        lines.extend(spread_ms(times).map(line));
    }
    let line = |[median, most]: [usize; 2]| {
        format!("In sight    median {median} other players, most {most}")
    };
    lines.extend(spread(&report.players_in_sight).map(line));
    if joined > 0 {
        let tally = report.tally;
        let (chunks, bytes) =
            (count(tally.chunks_received, "chunk"), HumanBytes(tally.bytes_received));
        lines.push(format!("Received    {chunks}, {bytes} in all"));
        lines.push(format!(
            "Blocks      {} walked, {} dug, {} placed",
            HumanCount(tally.blocks_walked),
            HumanCount(tally.blocks_dug),
            HumanCount(tally.blocks_placed)
        ));
        lines.push(format!(
            "Also        {}, {}, {} of position",
            count(tally.messages_said, "chat message"),
            count(tally.deaths, "death"),
            count(tally.corrections, "correction")
        ));
    }
    let mut by_cause = BTreeMap::<_, Vec<_>>::new();
    for Mishap { name, had_joined, reason } in &report.mishaps {
        by_cause.entry((*had_joined, reason)).or_default().push(name);
    }
    for ((had_joined, reason), names) in by_cause {
        let label = if had_joined { "Dropped" } else { "Refused" };
        let more = (names.len() > 1).then(|| format!(" and {} more", names.len() - 1));
        lines.push(format!(
            "{label:<11} {}{}: {}",
            names[0],
            more.unwrap_or_default(),
            printable(reason)
        ));
    }
    lines.join("\n")
}
