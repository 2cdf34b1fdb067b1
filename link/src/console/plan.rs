//! Works out what an order means in a world as it is now, and changes nothing.

use serde_json::json;
use tinore_schemas::admin::{Command, Escaped, PlayerInfo, Request};
use tinore_schemas::{AccessRecord, Dimension, EntityPos, PlayerName, Rotation, Settings, Ticks};

use super::{Clock, ConsoleError, Coordinate, Destination, Order, Origin, Outcome, Verb, Who};
use crate::names::{item_name, nearest};
use crate::{Client, Mode};

pub enum Plan<'o> {
    /// The order only asks something.
    Answer(Outcome),
    Steps(Vec<Step<'o>>),
}

/// One request, and how to tell of it.
pub struct Step<'o> {
    pub(super) request: Request<'o>,
    /// As in "This would give", and as in "Gave".
    pub(super) verb: [&'static str; 2],
    pub(super) object: String,
}

impl<'o> Step<'o> {
    /// Such as `give 3 stone to Alex`.
    pub fn intent(&self) -> String {
        format!("{} {}", self.verb[0], self.object)
    }

    fn new(command: Command<'o>, verb: [&'static str; 2], object: impl ToString) -> Self {
        Self { request: Request::Command(command), verb, object: object.to_string() }
    }
}

const SET: [&str; 2] = ["set", "Set"];
const KILL: [&str; 2] = ["kill", "Killed"];

/// The name that is meant: the one that is alike in case too, or else the only one that is alike.
/// The error has the nearest name.
pub fn find_name<'n>(
    typed: &PlayerName,
    names: impl Iterator<Item = &'n PlayerName> + Clone,
) -> Result<&'n PlayerName, Option<PlayerName>> {
    let alike: Vec<_> = names.clone().filter(|name| name.matches(typed.as_str())).collect();
    let found = alike.iter().find(|&&name| name == typed || alike.len() == 1);
    found.copied().ok_or_else(|| {
        nearest(typed.as_str(), names.map(PlayerName::as_str)).and_then(PlayerName::new)
    })
}

impl Client {
    pub fn plan<'o>(&mut self, order: &'o Order) -> Result<Plan<'o>, ConsoleError> {
        let online = self.players()?;
        let mut planner = Planner { client: self, online, origin: &order.origin };
        Ok(match planner.answer(&order.verb)? {
            Some(answer) => Plan::Answer(answer),
            None => {
                planner.client.check_writable()?;
                Plan::Steps(planner.steps(&order.verb)?)
            }
        })
    }
}

struct Planner<'a> {
    client: &'a mut Client,
    online: Vec<PlayerInfo>,
    origin: &'a Origin,
}

type Place = (Dimension, EntityPos);

impl Planner<'_> {
    fn answer(&mut self, verb: &Verb) -> Result<Option<Outcome>, ConsoleError> {
        let (text, facts) = match verb {
            Verb::Help => {
                let usages: Vec<_> = super::usages().collect();
                (usages.join("\n"), json!({ "commands": usages }))
            }
            Verb::List => {
                let names: Vec<_> = self.online.iter().map(|it| it.name.as_str()).collect();
                let max = self.client.status()?.players.max;
                let text = format!("{} of {max} players are online{}", names.len(), roll(&names));
                (text, json!({ "players": names, "max": max }))
            }
            Verb::QueryTime(clock) => {
                let status = self.client.status()?;
                let time = match clock {
                    Clock::Daytime => status.day_time.0 % Ticks::PER_DAY,
                    Clock::Day => status.day_time.0 / Ticks::PER_DAY,
                    Clock::Gametime => status.age.0,
                };
                (format!("The time is {time}."), json!({ "time": time }))
            }
            Verb::ListBans => {
                let records = self.client.access_list()?.into_iter();
                let bans: Vec<_> = records.filter_map(|it| Some((it.name, it.ban?))).collect();
                let lines = bans.iter().map(|(name, why)| format!("{name}{}", because(why)));
                let text = lines.reduce(|all, line| all + "\n" + &line);
                let bans = bans.iter().map(|(name, why)| json!({ "name": name, "reason": why }));
                let facts = json!({ "bans": bans.collect::<Vec<_>>() });
                (text.unwrap_or("Nobody is banned.".into()), facts)
            }
            Verb::ListWhitelist => {
                let is_on = self.client.info()?.settings.whitelist;
                let listed = self.listed(|record| record.whitelisted)?;
                let names: Vec<_> = listed.iter().map(PlayerName::as_str).collect();
                let has = if names.is_empty() { "is empty" } else { "has" };
                let text = format!("The whitelist is {}, and {has}{}", on_off(is_on), roll(&names));
                (text, json!({ "on": is_on, "whitelist": names }))
            }
            _ => return Ok(None),
        };
        Ok(Some(Outcome { text, facts }))
    }

    fn steps<'o>(&mut self, verb: &'o Verb) -> Result<Vec<Step<'o>>, ConsoleError> {
        let one = |command, verb, object: &str| vec![Step::new(command, verb, object)];
        Ok(match verb {
            Verb::Say(text) => {
                self.needs_server("a message needs players to hear it")?;
                one(Command::Say(text), ["say", "Said"], &format!("\"{text}\""))
            }
            &Verb::Give(ref who, item, count) => each(self.known(who)?, |name| {
                let object = format!("{count} {} to {name}", item_name(item));
                Step::new(Command::Give { name, item, count }, ["give", "Gave"], object)
            }),
            Verb::Teleport(who, to) => {
                let steps = self.present(who)?.into_iter().map(|name| self.teleport(&name, to));
                steps.collect::<Result<_, _>>()?
            }
            &Verb::SetTime(time) => {
                one(Command::SetTime(time), SET, &format!("the time to {}", time.0))
            }
            &Verb::AddTime(more) => one(
                Command::AddTime(more),
                ["add", "Added"],
                &format!("{} ticks to the time", more.0),
            ),
            &Verb::SetGameMode(ref who, mode) => each(self.present(who)?, |name| {
                let object = format!("{name}'s game mode to {}", mode.name());
                Step::new(Command::SetGameMode(name, mode), SET, object)
            }),
            &Verb::Summon(kind, coordinates) => {
                self.needs_server("mobs exist only on a server")?;
                let spawn = EntityPos::standing_in(self.client.info()?.spawn);
                let (dimension, pos) = self.locate(coordinates, (Dimension::Overworld, spawn))?;
                let object = format!("a {} at {}", kind.name(), describe((dimension, pos)));
                one(Command::Summon { kind, dimension, pos }, ["summon", "Summoned"], &object)
            }
            Verb::Kill(who) => {
                each(self.present(who)?, |name| Step::new(Command::Kill(name.clone()), KILL, name))
            }
            &Verb::KillMobs(kind) => {
                self.needs_server("mobs exist only on a server")?;
                let object = format!("every {}", kind.map_or("mob", |kind| kind.name()));
                one(Command::RemoveMobs(kind), KILL, &object)
            }
            Verb::Kick(who, reason) => each(self.present(who)?, |name| {
                let object = format!("{name}{}", because(reason));
                Step::new(Command::Kick(name, reason.clone()), ["kick", "Kicked"], object)
            }),
            Verb::Ban(who, reason) => each(self.anyone(who)?, |name| {
                let object = format!("{name}{}", because(reason));
                Step::new(Command::SetBan(name, Some(reason.clone())), ["ban", "Banned"], object)
            }),
            Verb::Pardon(name) => {
                let name = self.on_list(name, "banned", |record| record.ban.is_some())?;
                one(Command::SetBan(name.clone(), None), ["pardon", "Pardoned"], name.as_str())
            }
            &Verb::UseWhitelist(whitelist) => {
                let from = self.client.info()?.settings;
                let to = Settings { whitelist, ..from.clone() };
                let mut object = format!("the whitelist {}", on_off(whitelist));
                if whitelist && self.listed(|record| record.whitelisted)?.is_empty() {
                    object += "; it is empty, so nobody can play before `whitelist add NAME`";
                }
                let request = Request::Configure { from, to };
                vec![Step { request, verb: ["turn", "Turned"], object }]
            }
            Verb::Whitelist(who) => each(self.anyone(who)?, |name| {
                let object = format!("{name} to the whitelist");
                Step::new(Command::SetWhitelisted(name, true), ["add", "Added"], object)
            }),
            Verb::Unwhitelist(who) => {
                let names = match who {
                    Who::Named(name) => {
                        vec![self.on_list(name, "whitelisted", |it| it.whitelisted)?]
                    }
                    Who::Everyone => self.present(who)?,
                };
                each(names, |name| {
                    let object = format!("{name} from the whitelist");
                    Step::new(Command::SetWhitelisted(name, false), ["remove", "Removed"], object)
                })
            }
            Verb::Save => one(Command::Save, ["save", "Saved"], "the world"),
            Verb::Stop => {
                self.needs_server("only a server can be stopped")?;
                one(Command::Stop, ["save and stop", "Saved and stopped"], "the server")
            }
            Verb::Help | Verb::List | Verb::QueryTime(_) | Verb::ListBans | Verb::ListWhitelist => {
                Vec::new()
            }
        })
    }

    fn teleport(&self, name: &PlayerName, to: &Destination) -> Result<Step<'static>, ConsoleError> {
        let ((dimension, pos), facing) = match to {
            Destination::Player(other) => (self.place_of(other)?, None),
            &Destination::Place(coordinates, facing) => {
                (self.locate(coordinates, self.place_of(name)?)?, facing)
            }
        };
        let steps = |degrees: f64| (degrees * 256.0 / 360.0).round();
        let rotation = facing.map(|[yaw, pitch]| Rotation {
            yaw: steps(yaw).rem_euclid(256.0) as u8,
            pitch: steps(pitch.clamp(-90.0, 90.0)) as i8,
        });
        let object = format!("{name} to {}", describe((dimension, pos)));
        let command = Command::Teleport { name: name.clone(), dimension, pos, rotation };
        Ok(Step::new(command, ["teleport", "Teleported"], object))
    }

    /// `~` counts from the player of `execute at`, or else from `own`. With no `~` and no
    /// `execute`, a place is in the overworld, as it is on the game's console.
    fn locate(&self, coordinates: [Coordinate; 3], own: Place) -> Result<Place, ConsoleError> {
        let is_relative = coordinates.iter().any(|it| matches!(it, Coordinate::Relative(_)));
        let (dimension, from) = match &self.origin.at {
            Some(name) => self.place_of(name)?,
            None if is_relative => own,
            None => (Dimension::Overworld, own.1),
        };
        let axis = |index: usize, from: i64| match coordinates[index] {
            Coordinate::Absolute(units) => units,
            Coordinate::Relative(units) => from.saturating_add(units),
        };
        let pos = EntityPos { x: axis(0, from.x), y: axis(1, from.y), z: axis(2, from.z) };
        Ok((self.origin.dimension.unwrap_or(dimension), pos))
    }

    fn needs_server(&self, why: &'static str) -> Result<(), ConsoleError> {
        (self.client.mode() == Mode::Live).ok_or(ConsoleError::NotRunning(why))
    }

    fn player(&self, typed: &PlayerName) -> Result<&PlayerInfo, ConsoleError> {
        let absent = |nearest| ConsoleError::NotOnline { name: typed.clone(), nearest };
        let name = find_name(typed, self.online.iter().map(|it| &it.name)).map_err(absent)?;
        self.online.iter().find(|player| player.name == *name).ok_or_else(|| absent(None))
    }

    fn place_of(&self, name: &PlayerName) -> Result<Place, ConsoleError> {
        self.player(name).map(|player| (player.dimension, player.pos))
    }

    /// Players who are online.
    fn present(&self, who: &Who) -> Result<Vec<PlayerName>, ConsoleError> {
        self.needs_server("that is for players who are online")?;
        match who {
            Who::Named(name) => Ok(vec![self.player(name)?.name.clone()]),
            Who::Everyone if self.online.is_empty() => Err(ConsoleError::NobodyOnline),
            Who::Everyone => Ok(self.online.iter().map(|player| player.name.clone()).collect()),
        }
    }

    /// Players who are online or remembered.
    fn known(&mut self, who: &Who) -> Result<Vec<PlayerName>, ConsoleError> {
        match who {
            Who::Named(name) if self.online.iter().all(|player| player.name != *name) => {
                Ok(vec![self.client.find_player(name)?.name])
            }
            _ => self.present(who),
        }
    }

    /// Names, whether or not they have ever joined.
    fn anyone(&self, who: &Who) -> Result<Vec<PlayerName>, ConsoleError> {
        match who {
            Who::Named(name) => Ok(vec![self.player(name).map_or(name, |it| &it.name).clone()]),
            Who::Everyone => self.present(who),
        }
    }

    fn listed(
        &mut self,
        is_on: fn(&AccessRecord) -> bool,
    ) -> Result<Vec<PlayerName>, ConsoleError> {
        Ok(self.client.access_list()?.into_iter().filter(is_on).map(|it| it.name).collect())
    }

    fn on_list(
        &mut self,
        name: &PlayerName,
        list: &'static str,
        is_on: fn(&AccessRecord) -> bool,
    ) -> Result<PlayerName, ConsoleError> {
        let absent = |nearest| ConsoleError::NotListed { name: name.clone(), list, nearest };
        find_name(name, self.listed(is_on)?.iter()).cloned().map_err(absent)
    }
}

fn each<'o>(names: Vec<PlayerName>, step: impl Fn(PlayerName) -> Step<'o>) -> Vec<Step<'o>> {
    names.into_iter().map(step).collect()
}

fn describe((dimension, pos): Place) -> String {
    let [x, y, z] = pos.to_blocks();
    format!("{x:.1} {y:.1} {z:.1} in {}", dimension.name())
}

/// A reason may come from a backup that anyone wrote.
fn because(reason: &str) -> String {
    if reason.is_empty() { String::new() } else { format!(" ({})", Escaped(reason)) }
}

/// The end of a sentence that may name players.
fn roll(names: &[&str]) -> String {
    if names.is_empty() { ".".into() } else { format!(": {}", names.join(", ")) }
}

fn on_off(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}
