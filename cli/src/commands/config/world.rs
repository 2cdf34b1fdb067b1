//! The settings that are saved with a world.

use clap::ValueEnum;
use clap::builder::{BoolishValueParser, TypedValueParser};
use serde_json::{Value, json};
use tinore_link::{Client, Mode};
use tinore_schemas::{GameMode, Motd, Settings};

use super::{change, name, show};
use crate::global::Global;
use crate::output::{note, usage_error};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum WorldKey {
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

impl WorldKey {
    pub fn get(self, settings: &Settings) -> Value {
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

pub fn set(key: WorldKey, text: &str, global: &Global) -> anyhow::Result<()> {
    let mut client = global.target()?.connect()?;
    client.check_writable()?;
    let before = client.info()?.settings;
    let mut settings = before.clone();
    key.set(&mut settings, text)
        .map_err(|advice| usage_error(format!("{} cannot be {text:?}; {advice}", name(key))))?;
    let apply = || Ok(client.configure(before, settings.clone())?);
    if change(key, &key.get(&settings), apply, global)? {
        warn(key, &settings, &mut client)?;
    }
    Ok(())
}

/// Tells of a setting that does more or less than its owner may expect.
fn warn(key: WorldKey, settings: &Settings, client: &mut Client) -> anyhow::Result<()> {
    if key == WorldKey::Public && settings.public {
        note!(
            "Names are not verified: anyone who can reach the game port can join under any name."
        );
    }
    if key == WorldKey::Gamemode {
        note!("That is for newcomers; `tinore exec \"gamemode MODE PLAYER\"` changes the others.");
    }
    if key == WorldKey::Whitelist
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
            let used = show(&key.get(&in_force));
            note!("The server uses {used}, because of its memory or an option given to `serve`.");
        }
    }
    Ok(())
}
