//! `tinore players`: who is online, whom the world remembers, and what they carry.

use anyhow::ensure;
use serde_json::{Value, json};
use tinore_core::wire::Version;
use tinore_link::Client;
use tinore_link::names::item_name;
use tinore_link::typed::parse_name;
use tinore_link::words::inventory_part;
use tinore_schemas::admin::{Backlog, PlayerInfo};
use tinore_schemas::{
    Dimension, EntityPos, GameMode, ItemStack, PlayerName, PlayerRecord, Rotation,
};

use crate::confirm::Plan;
use crate::global::Global;
use crate::output::{count, place_columns, place_heading, report};

#[derive(clap::Args)]
pub struct Args {
    /// Also list those who are remembered, and offline
    #[arg(long)]
    all: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show one player, online or not, and their inventory
    Show {
        #[arg(value_parser = parse_name)]
        name: PlayerName,
    },
    /// Delete a player who is offline, and all that they carry, to free their place
    Forget {
        #[arg(value_parser = parse_name)]
        name: PlayerName,
    },
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<()> {
    let writes = matches!(args.command, Some(Command::Forget { .. }));
    let mut client = if writes { global.target() } else { global.target_to_read() }?.connect()?;
    match args.command {
        None => list(&mut client, args.all, global),
        Some(Command::Show { name }) => show(&mut client, &name, global),
        Some(Command::Forget { name }) => forget(&mut client, &name, global),
    }
}

struct Row {
    name: PlayerName,
    dimension: Dimension,
    pos: EntityPos,
    health: u8,
    food: u8,
    game_mode: GameMode,
    rotation: Rotation,
    backlog: Option<Backlog>,
    /// The ping and the protocol of a player who is online.
    link: Option<(u16, u16)>,
}

impl Row {
    fn online(player: &PlayerInfo) -> Self {
        let PlayerInfo { name, dimension, pos, health, food, game_mode, rotation, .. } =
            player.clone();
        let (backlog, link) = (Some(player.backlog), Some((player.ping_ms, player.protocol)));
        Self { name, dimension, pos, health, food, game_mode, rotation, backlog, link }
    }

    fn offline(player: &PlayerRecord) -> Self {
        let PlayerRecord { name, dimension, pos, health, food, game_mode, rotation, .. } =
            player.clone();
        Self { name, dimension, pos, health, food, game_mode, rotation, backlog: None, link: None }
    }

    fn heading() -> String {
        format!("{:<16} {} health food    ping version", "name", place_heading())
    }

    /// Releases that share a protocol cannot be told apart.
    fn version(&self) -> Option<String> {
        Some(Version::of(self.link?.1.into())?.releases.join("/"))
    }

    fn to_line(&self) -> String {
        let Self { name, health, food, .. } = self;
        let link = self.link.map_or("offline".into(), |(ping, _)| {
            format!("{ping:>4} ms {}", self.version().unwrap_or_default())
        });
        let place = place_columns(self.dimension, self.pos);
        let owed = self.backlog.map(|backlog| backlog.chunks).filter(|&chunks| chunks > 0);
        let owed = owed.map(|chunks| format!(", {} behind", count(chunks, "chunk")));
        format!("{name:<16} {place} {health:>6} {food:>4} {link}{}", owed.unwrap_or_default())
    }

    fn to_json(&self) -> Value {
        let ([x, y, z], (ping_ms, protocol)) = (self.pos.to_blocks(), self.link.unzip());
        json!({
            "name": self.name, "online": self.link.is_some(), "dimension": self.dimension,
            "x": x, "y": y, "z": z, "health": self.health, "food": self.food,
            "ping_ms": ping_ms, "protocol": protocol, "version": self.version(),
            "game_mode": self.game_mode, "facing": self.rotation.compass(), "backlog": self.backlog,
        })
    }
}

fn list(client: &mut Client, all: bool, global: &Global) -> anyhow::Result<()> {
    let online = client.players()?;
    let mut rows: Vec<_> = online.iter().map(Row::online).collect();
    if all {
        let is_offline = |saved: &&PlayerRecord| online.iter().all(|it| it.name != saved.name);
        rows.extend(client.all_players()?.iter().filter(is_offline).map(Row::offline));
    }
    let words = match (rows.is_empty(), all) {
        (true, true) => "Nobody has joined yet.".into(),
        (true, false) => "Nobody is online.".into(),
        _ => rows.iter().fold(Row::heading(), |table, row| table + "\n" + &row.to_line()),
    };
    report(global, &rows.iter().map(Row::to_json).collect::<Value>(), words)
}

fn show(client: &mut Client, name: &PlayerName, global: &Global) -> anyhow::Result<()> {
    let player = client.find_player(name)?;
    let online = client.players()?.iter().find(|it| it.name == player.name).map(Row::online);
    let row = online.unwrap_or_else(|| Row::offline(&player));
    let (mode, facing) = (player.game_mode.name(), player.rotation.compass());
    let table = format!("{}\n{}", Row::heading(), row.to_line());
    let mut words = format!("{table}\n\nFacing {facing}. In {mode} mode, with ");
    words += if player.owns_anything() { "these:\nslot where    count item" } else { "nothing." };

    let mut inventory = Vec::new();
    for (slot, stack) in player.inventory.iter().enumerate().filter(|(_, it)| !it.is_empty()) {
        let (ItemStack { count, damage, .. }, item) = (stack, item_name(stack.item));
        let part = inventory_part(slot);
        words += &format!("\n{slot:>4} {part:<8} {count:>5} {item}");
        words.extend((*damage > 0).then(|| format!(" (damage {damage})")));
        inventory.push(json!({ "slot": slot, "item": item, "count": count, "damage": damage }));
    }
    let mut facts = row.to_json();
    facts["inventory"] = inventory.into();
    report(global, &facts, words)
}

fn forget(client: &mut Client, name: &PlayerName, global: &Global) -> anyhow::Result<()> {
    client.check_writable()?;
    let PlayerRecord { name, inventory, .. } = client.find_player(name)?;
    let is_online = client.players()?.iter().any(|player| player.name == name);
    ensure!(!is_online, "{name} is online; first run `tinore exec \"kick {name}\"`");
    let items: u64 = inventory.iter().map(|stack| u64::from(stack.count)).sum();
    let whom = format!("{name}, who carried {}.", count(items, "item"));
    let plan =
        Plan { words: format!("forget {whom}"), facts: json!({ "name": name, "items": items }) };
    if !plan.confirm(global)? {
        return Ok(());
    }
    client.forget_player(name)?;
    report(global, &plan.facts, format_args!("Forgot {whom}"))
}
