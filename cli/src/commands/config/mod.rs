//! `tinore config`: the settings of a world, and those that a board keeps apart from it.

mod board;
mod world;

use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use serde_json::{Map, Value, json};

use self::board::BoardKey;
pub use self::board::parse_country;
use self::world::WorldKey;
pub use self::world::{parse_max_players, parse_view_distance};
use crate::confirm::Plan;
use crate::global::Global;
use crate::output::{printable, report};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show one setting, or all of them
    Get { key: Option<Setting> },
    /// Change a setting; a running server uses it at once
    Set {
        key: Setting,
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
}

#[derive(Clone, Copy)]
pub enum Setting {
    World(WorldKey),
    Board(BoardKey),
}

impl ValueEnum for Setting {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Setting>> = LazyLock::new(|| {
            let board = BoardKey::value_variants().iter().copied().map(Setting::Board);
            WorldKey::value_variants().iter().copied().map(Setting::World).chain(board).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Self::World(key) => key.to_possible_value(),
            Self::Board(key) => key.to_possible_value(),
        }
    }
}

pub fn run(command: Command, global: &Global) -> anyhow::Result<()> {
    match command {
        Command::Get { key: None } => get_all(global),
        Command::Get { key: Some(key) } => get(key, global),
        Command::Set { key: Setting::World(key), value } => world::set(key, &value, global),
        Command::Set { key: Setting::Board(key), value } => board::set(key, &value, global),
    }
}

fn get(key: Setting, global: &Global) -> anyhow::Result<()> {
    let mut client = global.target_to_read()?.connect()?;
    let value = match key {
        Setting::World(key) => key.get(&client.info()?.settings),
        Setting::Board(key) => key.get(&client.board()?),
    };
    report(global, &json!({ name(key): value }), show(&value))
}

fn get_all(global: &Global) -> anyhow::Result<()> {
    let mut client = global.target_to_read()?.connect()?;
    let (settings, board) = (client.info()?.settings, client.board_if_any()?);
    let value = |key| match key {
        Setting::World(key) => Some(key.get(&settings)),
        Setting::Board(key) => board.as_ref().map(|info| key.get(info)),
    };
    let keys = Setting::value_variants().iter();
    let values: Map<_, _> = keys.filter_map(|&key| Some((name(key), value(key)?))).collect();
    let lines = values.iter().map(|(name, value)| format!("{name:<14} {}", show(value)));
    report(global, &values, lines.collect::<Vec<_>>().join("\n"))
}

/// Gives a setting its new value by way of `apply`, and says so. Returns false after a dry run.
fn change(
    key: impl ValueEnum,
    value: &Value,
    apply: impl FnOnce() -> anyhow::Result<()>,
    global: &Global,
) -> anyhow::Result<bool> {
    let (name, shown) = (name(key), show(value));
    let facts = json!({ &name: value });
    if global.dry_run {
        Plan { words: format!("set {name} to {shown}."), facts }.show(global)?;
        return Ok(false);
    }
    apply()?;
    report(global, &facts, format_args!("Set {name} to {shown}.")).map(|()| true)
}

/// As it is typed.
fn name(key: impl ValueEnum) -> String {
    key.to_possible_value().map_or_default(|value| value.get_name().to_owned())
}

fn show(value: &Value) -> String {
    match value {
        Value::String(text) => printable(text),
        Value::Null => "(not set)".into(),
        value => value.to_string(),
    }
}
