//! `tinore config`: the settings that are saved with a world.

use clap::ValueEnum;
use clap::builder::{BoolishValueParser, TypedValueParser};
use serde_json::{Map, Value, json};
use tinore_link::{Client, Mode};
use tinore_schemas::{GameMode, Motd, Settings};

use super::board_config::{self, Setting};
use crate::confirm::Plan;
use crate::global::Global;
use crate::output::{note, printable, report, usage_error};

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

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Key {
    /// The line under the server's name in the game's list
    Motd,
    /// How many chunks players see in each direction
    #[value(alias = "view_distance")]
    ViewDistance,
    /// How many may play at once
    #[value(alias = "max_players")]
    MaxPlayers,
    /// Whether addresses outside the local network may join
    Public,
    /// Whether players can hurt each other
    Pvp,
    /// The game mode that newcomers start in
    #[value(aliases = ["game-mode", "game_mode"])]
    Gamemode,
    /// Whether only whitelisted names may play
    #[value(alias = "white-list")]
    Whitelist,
    /// Whether players are sent rock in place of ore that they cannot see
    #[value(alias = "hide_ores")]
    HideOres,
}

impl Key {
    fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    fn get(self, settings: &Settings) -> Value {
        match self {
            Self::Motd => json!(settings.motd),
            Self::ViewDistance => json!(settings.view_distance),
            Self::MaxPlayers => json!(settings.max_players),
            Self::Public => json!(settings.public),
            Self::Pvp => json!(settings.pvp),
            Self::Gamemode => json!(settings.game_mode),
            Self::Whitelist => json!(settings.whitelist),
            Self::HideOres => json!(settings.hide_ores),
        }
    }

    fn show(self, settings: &Settings) -> String {
        match self.get(settings) {
            Value::String(text) => printable(&text),
            value => value.to_string(),
        }
    }

    /// The error says what the setting takes.
    fn set(self, settings: &mut Settings, text: &str) -> Result<(), String> {
        match self {
            Self::Motd => {
                let limit = settings.motd.capacity();
                settings.motd =
                    Motd::try_from(text).map_err(|_| format!("give at most {limit} bytes"))?;
            }
            Self::ViewDistance => settings.view_distance = parse_view_distance(text)?,
            Self::MaxPlayers => settings.max_players = parse_max_players(text)?,
            Self::Public => settings.public = parse_switch(text)?,
            Self::Pvp => settings.pvp = parse_switch(text)?,
            Self::Whitelist => settings.whitelist = parse_switch(text)?,
            Self::HideOres => settings.hide_ores = parse_switch(text)?,
            Self::Gamemode => {
                let is_meant = |mode: &GameMode| mode.name().eq_ignore_ascii_case(text.trim());
                let mode = GameMode::ALL.into_iter().find(is_meant);
                settings.game_mode = mode.ok_or("give survival or creative")?;
            }
        }
        Ok(())
    }
}

fn parse_switch(text: &str) -> Result<bool, &'static str> {
    let value = BoolishValueParser::new().parse_ref(&clap::Command::default(), None, text.as_ref());
    value.map_err(|_| "give true or false")
}

pub fn parse_view_distance(text: &str) -> Result<u8, String> {
    let range = Settings::VIEW_DISTANCES;
    let distance = text.trim().parse().ok().filter(|distance| range.contains(distance));
    distance
        .ok_or_else(|| format!("give a number of chunks from {} to {}", range.start(), range.end()))
}

pub fn parse_max_players(text: &str) -> Result<u16, String> {
    let players = text.trim().parse().ok().filter(|&players| players > 0);
    players.ok_or_else(|| format!("give a number from 1 to {}", u16::MAX))
}

pub fn run(command: Command, global: &Global) -> anyhow::Result<()> {
    match command {
        Command::Get { key: None } => get(None, global),
        Command::Get { key: Some(Setting::World(key)) } => get(Some(key), global),
        Command::Get { key: Some(Setting::Board(key)) } => board_config::get(key, global),
        Command::Set { key: Setting::World(key), value } => set(key, &value, global),
        Command::Set { key: Setting::Board(key), value } => board_config::set(key, &value, global),
    }
}

fn get(key: Option<Key>, global: &Global) -> anyhow::Result<()> {
    let mut client = global.target_to_read()?.connect()?;
    let settings = client.info()?.settings;
    let keys = Key::value_variants().iter().filter(|&&it| key.is_none_or(|key| key == it));
    let mut values: Map<_, _> = keys.clone().map(|key| (key.name(), key.get(&settings))).collect();
    let mut lines: Vec<_> =
        keys.map(|it| format!("{:<14} {}", it.name(), it.show(&settings))).collect();
    if key.is_none() {
        for (name, value, shown) in board_config::all(&mut client)? {
            lines.push(format!("{name:<14} {shown}"));
            values.insert(name, value);
        }
    }
    report(global, &values, key.map_or(lines.join("\n"), |key| key.show(&settings)))
}

fn set(key: Key, text: &str, global: &Global) -> anyhow::Result<()> {
    let name = key.name();
    let mut client = global.target()?.connect()?;
    client.check_writable()?;
    let before = client.info()?.settings;
    let mut settings = before.clone();
    key.set(&mut settings, text)
        .map_err(|advice| usage_error(format!("{name} cannot be {text:?}; {advice}")))?;
    let (shown, facts) = (key.show(&settings), json!({ &name: key.get(&settings) }));
    if global.dry_run {
        return Plan { words: format!("set {name} to {shown}."), facts }.show(global);
    }
    client.configure(before, settings.clone())?;
    report(global, &facts, format_args!("Set {name} to {shown}."))?;
    warn(key, &settings, &mut client)
}

/// Tells of a setting that does more or less than its owner may expect.
fn warn(key: Key, settings: &Settings, client: &mut Client) -> anyhow::Result<()> {
    if key == Key::Public && settings.public {
        note!(
            "Names are not verified: anyone who can reach the game port can join under any name."
        );
    }
    if key == Key::Gamemode {
        note!("That is for newcomers; `tinore exec \"gamemode MODE PLAYER\"` changes the others.");
    }
    if key == Key::Whitelist
        && settings.whitelist
        && !client.access_list()?.iter().any(|record| record.whitelisted)
    {
        note!("It is empty, so nobody can play before `tinore exec \"whitelist add NAME\"`.");
    }
    if client.mode() == Mode::Live {
        let status = client.status()?;
        let (view_distance, max_players) = (status.view_distance, status.players.max);
        let in_force = Settings { view_distance, max_players, ..settings.clone() };
        if key.get(&in_force) != key.get(settings) {
            let used = key.show(&in_force);
            note!("The server uses {used}, because of its memory or an option given to `serve`.");
        }
    }
    Ok(())
}
