//! `tinore diff`: what differs between any two targets.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tinore_link::compare::{Tally, differing, differing_blocks, differing_settings};
use tinore_link::dump::{describe_contents, stacks};
use tinore_link::names::block_name;
use tinore_link::words::describe_spec;
use tinore_link::{Snapshot, Target, backup};
use tinore_schemas::{AccessRecord, BlockPos, BlockState, ContainerRecord, PlayerRecord};

use super::whole_world::read_world;
use crate::global::Global;
use crate::output::{Reported, count, is_closed_pipe, report};

#[derive(clap::Args)]
pub struct Args {
    /// A world folder, a backup, HOST:PORT, a serial port or a saved board
    a: PathBuf,
    /// Another, of any kind
    b: PathBuf,
    /// How many differences of each kind to list; all are counted
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: usize,
}

/// The differences so far, for people and for scripts.
struct Findings {
    lines: Vec<String>,
    facts: Value,
    limit: usize,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<()> {
    let (a, b) = (read(&args.a, global)?, read(&args.b, global)?);
    let mut found = Findings { lines: Vec::new(), facts: json!({}), limit: args.limit };
    found.blocks(&a, &b);
    found.containers(&a, &b);
    found.people(&a, &b);
    found.rest(&a, &b);
    let is_same = found.lines.is_empty();
    if is_same {
        found.lines.push("The worlds are the same.".into());
    }
    let (age_a, age_b) = (a.state.age.0, b.state.age.0);
    let (day_a, day_b) = (a.state.day_time.0, b.state.day_time.0);
    if (age_a, day_a) != (age_b, day_b) {
        found.lines.push(format!("Not counted: the time is {day_a} in one, {day_b} in the other."));
    }
    found.facts["time"] =
        json!({ "a": { "age": age_a, "day": day_a }, "b": { "age": age_b, "day": day_b } });
    found.facts["same"] = is_same.into();
    match report(global, &found.facts, found.lines.join("\n")) {
        Err(error) if !is_closed_pipe(&error) => Err(error),
        _ if is_same => Ok(()),
        _ => Err(Reported.into()),
    }
}

fn read(name: &Path, global: &Global) -> anyhow::Result<Snapshot> {
    match Target::resolve(Some(name), global.key_file.as_deref())? {
        Target::Backup(path) => Ok(backup::read(&path)?),
        target => read_world(&target),
    }
}

impl Findings {
    fn add(&mut self, key: &str, total: usize, rows: impl Iterator<Item = (String, Value)>) {
        let (lines, list): (Vec<_>, Vec<_>) = rows.take(self.limit).unzip();
        if total > 0 {
            self.lines.push(format!("{key}: {}", count(total as u64, "difference")));
        }
        self.lines.extend(lines.iter().map(|line| format!("  {line}")));
        if total > list.len() {
            self.lines.push(format!("  and {} more; --limit shows them", total - list.len()));
        }
        self.facts[key] = json!({ "count": total, "list": list });
    }

    fn blocks(&mut self, a: &Snapshot, b: &Snapshot) {
        let rows = differing_blocks(&a.changes, &b.changes).map(|(dimension, pos, a, b)| {
            let words = |it: Option<BlockState>| it.map_or("(terrain)".into(), block_name);
            let (BlockPos { x, y, z }, names) = (pos, [a, b].map(|it| it.map(block_name)));
            (
                format!("{} {pos}: {} -> {}", dimension.name(), words(a), words(b)),
                json!({
                    "dimension": dimension, "x": x, "y": y, "z": z, "a": names[0], "b": names[1],
                }),
            )
        });
        let tally = Tally::between(&a.changes, &b.changes);
        self.add("blocks", tally.total() as usize, rows);
        let Tally { added, altered, removed } = tally;
        for (key, number) in [("added", added), ("altered", altered), ("removed", removed)] {
            self.facts["blocks"][key] = number.into();
        }
    }

    fn containers(&mut self, a: &Snapshot, b: &Snapshot) {
        let all = differing(&a.containers, &b.containers);
        let rows = all.iter().map(|&(&(dimension, pos), a, b)| {
            let words =
                |it: Option<&ContainerRecord>| it.map_or("(empty)".into(), describe_contents);
            let (BlockPos { x, y, z }, items) = (pos, [a, b].map(|it| it.map(stacks)));
            (
                format!("{} {pos}: {} -> {}", dimension.name(), words(a), words(b)),
                json!({
                    "dimension": dimension, "x": x, "y": y, "z": z, "a": items[0], "b": items[1],
                }),
            )
        });
        self.add("containers", all.len(), rows);
    }

    fn people(&mut self, a: &Snapshot, b: &Snapshot) {
        let players = differing(&a.players, &b.players);
        let rows = players.iter().map(|&(name, a, b)| {
            let differs = match (a, b) {
                (Some(a), Some(b)) => aspects(a, b),
                (Some(_), None) => vec!["only in A"],
                (None, _) => vec!["only in B"],
            };
            (format!("{name}: {}", differs.join(", ")), json!({ "name": name, "differs": differs }))
        });
        self.add("players", players.len(), rows);

        let names = differing(&a.access, &b.access);
        let rows = names.iter().map(|&(name, a, b)| {
            let words = |it: Option<&AccessRecord>| match it.map(|it| (it.whitelisted, &it.ban)) {
                Some((true, None)) => "whitelisted".into(),
                Some((false, Some(reason))) => format!("banned {reason:?}"),
                Some((true, Some(reason))) => format!("whitelisted and banned {reason:?}"),
                _ => "unlisted".to_owned(),
            };
            (
                format!("{name}: {} -> {}", words(a), words(b)),
                json!({ "name": name, "a": a, "b": b }),
            )
        });
        self.add("access", names.len(), rows);
    }

    fn rest(&mut self, a: &Snapshot, b: &Snapshot) {
        let mut all = differing_settings(&a.state.settings, &b.state.settings);
        if a.spec != b.spec {
            all.insert(0, ("terrain".into(), describe_spec(&a.spec), describe_spec(&b.spec)));
        }
        let [dropped_a, dropped_b] = [a, b].map(dropped_items);
        if dropped_a != dropped_b {
            let words = |items: BTreeMap<_, u64>| count(items.values().sum::<u64>(), "item");
            all.push(("on the ground".into(), words(dropped_a), words(dropped_b)));
        }
        let rows = (all.iter()).map(|(key, a, b)| {
            (format!("{key}: {a} -> {b}"), json!({ "key": key, "a": a, "b": b }))
        });
        self.add("world", all.len(), rows);
    }
}

/// How many of each item lie at each place.
fn dropped_items(world: &Snapshot) -> BTreeMap<impl Ord + use<>, u64> {
    let mut items = BTreeMap::new();
    for it in world.on_ground() {
        *items.entry((it.dimension, it.pos, it.stack.item)).or_default() +=
            u64::from(it.stack.count);
    }
    items
}

fn aspects(a: &PlayerRecord, b: &PlayerRecord) -> Vec<&'static str> {
    let aspects = [
        ("position", (a.dimension, a.pos, a.rotation) != (b.dimension, b.pos, b.rotation)),
        ("game mode", a.game_mode != b.game_mode),
        ("health", a.health != b.health),
        ("food", (a.food, a.saturation) != (b.food, b.saturation)),
        ("bed", a.bed != b.bed),
        ("inventory", (a.selected, &a.inventory) != (b.selected, &b.inventory)),
    ];
    aspects.into_iter().filter_map(|(name, differs)| differs.then_some(name)).collect()
}
