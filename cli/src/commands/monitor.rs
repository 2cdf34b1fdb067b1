//! `tinore monitor`: follows a server's log and readings, across its restarts.

use serde_json::{Value, json};
use tinore_link::words::clock;
use tinore_link::{Event, Follower, Target};
use tinore_schemas::admin::Topics;

use super::{mobs, status};
use crate::global::Global;
use crate::output::{count, note, print, print_json};

#[derive(clap::Args)]
pub struct Args {
    /// Stop after this many readings and log lines
    #[arg(long, value_name = "N")]
    count: Option<u64>,
    /// The time between readings, such as 250ms or 10s; 0 for the log alone
    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = parse_interval)]
    interval: u16,
    /// Show the mob table with each reading
    #[arg(long)]
    mobs: bool,
}

fn parse_interval(text: &str) -> Result<u16, String> {
    let interval = humantime::parse_duration(text).map_err(|error| error.to_string())?;
    match interval.as_millis() {
        millis @ (0 | 50..=60_000) => Ok(millis as u16),
        _ => Err("give 50ms to 60s, or 0 for the log alone".into()),
    }
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<()> {
    let target = global.target_to_read()?;
    let topics = Topics { status_ms: args.interval, mobs: args.mobs, logs: true };
    follow(target, topics, args.count, global)
}

pub fn follow_log(target: Target, global: &Global) -> anyhow::Result<()> {
    follow(target, Topics { logs: true, ..Topics::default() }, None, global)
}

fn follow(
    target: Target,
    topics: Topics,
    count: Option<u64>,
    global: &Global,
) -> anyhow::Result<()> {
    let mut follower = Follower::start(target.clone(), topics)?;
    for _ in 0..count.unwrap_or(u64::MAX) {
        let event =
            follower.next_event(|| note!("The link to {target} ended; connecting again."))?;
        if global.json { print_json(&to_json(&event)) } else { print(to_line(&event)) }?;
    }
    Ok(())
}

pub fn to_json(event: &Event) -> Value {
    match event {
        Event::Status(status) => {
            let mut value = json!(status);
            value["type"] = "status".into();
            value
        }
        Event::Mobs(table) => json!({ "type": "mobs", "mobs": mobs::to_json(table) }),
        Event::Log(line) => json!({
            "type": "log", "uptime_ms": line.uptime_ms, "text": line.text,
            "trouble": line.is_trouble, "event": line.event,
        }),
        Event::LogsMissed => json!({ "type": "logs_missed" }),
        Event::View(_) => unreachable!("nothing here asks to follow a player"),
    }
}

pub fn to_line(event: &Event) -> String {
    match event {
        Event::Status(it) => format!(
            "{} {}, {}, {}; ticks {}",
            stamp(it.uptime_ms),
            count(it.players.online, "player"),
            count(it.mobs.alive, "mob"),
            count(it.changes.used, "change"),
            status::describe_ticks(&it.ticks),
        ),
        Event::Mobs(table) => mobs::to_table(table),
        Event::Log(line) => {
            let warning = if line.is_trouble { "warning: " } else { "" };
            format!("{} {warning}{}", stamp(line.uptime_ms), line.text)
        }
        Event::LogsMissed => "Some log lines may have been missed.".into(),
        Event::View(_) => unreachable!("nothing here asks to follow a player"),
    }
}

fn stamp(uptime_ms: u64) -> String {
    format!("[{:0>8}]", clock(uptime_ms))
}
