//! `tinore serve`: runs a world, with its dashboard or its log.

mod display;
mod residents;

use std::io;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use anyhow::{Context, anyhow};
use serde_json::json;
use tinore_core::most_players;
use tinore_core::wire::SupportedReleases;
use tinore_desktop::storage::HostWorld;
use tinore_desktop::{Folder, FolderLock, Port, ServeOptions};
use tinore_link::Target;

use self::display::{Dashboard, can_draw, start_log};
use self::residents::Residents;
use super::config::{parse_max_players, parse_view_distance};
use super::new::{NewWorld, WorldArgs};
use super::status::describe_spec;
use crate::args::check_profile;
use crate::confirm::Plan;
use crate::global::Global;
use crate::output::{count, note, usage_error};

#[derive(clap::Args)]
pub struct Args {
    /// The world's folder [default: ./world]
    dir: Option<PathBuf>,
    #[command(flatten)]
    world: WorldArgs,
    /// Where players connect; port 0 picks a free one
    #[arg(long, value_name = "ADDR:PORT", default_value = "0.0.0.0:25565")]
    #[arg(value_parser = parse_address)]
    bind: SocketAddr,
    /// Where the toolkit connects; port 0 picks a free one
    #[arg(long, value_name = "ADDR:PORT", default_value = "127.0.0.1:0")]
    #[arg(value_parser = parse_address)]
    admin: SocketAddr,
    /// In place of the world's setting, for this run
    #[arg(long, value_name = "CHUNKS", value_parser = parse_view_distance)]
    view_distance: Option<u8>,
    /// In place of the world's setting, for this run
    #[arg(long, value_name = "N", value_parser = parse_max_players)]
    max_players: Option<u16>,
    /// Print the log, even on a terminal, in place of the dashboard
    #[arg(long)]
    headless: bool,
    /// Add players who need no Minecraft. They dig and build only in a world created just now
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    bots: u16,
}

pub fn parse_address(text: &str) -> Result<SocketAddr, &'static str> {
    let found = text.to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok_or("give an address of this machine and a port, such as 127.0.0.1:25565")
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<()> {
    let folder = match &args.dir {
        Some(dir) => global.folder(dir)?,
        None if global.target.is_empty() => Folder::new(tinore_link::DEFAULT_FOLDER),
        None => match global.target() {
            Ok(Target::Folder(folder)) => folder,
            _ => return Err(usage_error("the target is not one folder; run `tinore serve DIR`")),
        },
    };
    // A second server on one world would also find the port in use, but this is the real cause.
    let existing = folder.has_world().then(|| open(folder.lock()?, &args.world)).transpose()?;
    let (game, admin) = (reserve(args.bind, "--bind")?, reserve(args.admin, "--admin")?);
    let is_new = existing.is_none();
    let profile = existing.as_ref().map(|(_, world)| world.profile()).or(args.world.profile);
    let capacity = most_players(profile.unwrap_or_default());
    let places = capacity.min(args.max_players.unwrap_or(u16::MAX));
    if args.bots > places {
        let why =
            format!("this server has places for {}; ask for fewer --bots", count(places, "player"));
        return Err(usage_error(why));
    }
    let (lock, world) = match existing {
        Some(_) if global.dry_run => {
            let facts = json!({ "folder": folder.to_string() });
            return Plan { words: format!("serve {folder}."), facts }.show(global);
        }
        Some(existing) => existing,
        None if global.dry_run => return NewWorld::new(&folder, &args.world)?.plan().show(global),
        None => {
            let lock = NewWorld::new(&folder, &args.world)?.create()?;
            note!("Created a new world in {folder}.");
            open(lock, &args.world)?
        }
    };
    note!("World: {folder} ({}, profile {})", describe_spec(world.spec()), world.profile().name());
    if args.max_players.is_some_and(|wanted| wanted > capacity) {
        note!("Players: at most {capacity}, which is all that this profile holds");
    }

    let has_dashboard = can_draw() && !args.headless && !global.json;
    let Args { view_distance, mut max_players, bots, .. } = args;
    if bots > 0 {
        // The places that the owner has set are for people.
        max_players.get_or_insert(world.state().settings.max_players.saturating_add(bots));
        note!("Bots: {bots}, who {}", residents::describe(is_new, bots == places));
    }
    let options =
        ServeOptions { game, admin, view_distance, max_players, stop_on_hangup: has_dashboard };
    let (mut dashboard, mut residents) = (None, None);
    let result = tinore_desktop::serve(&lock, world, options, |serving| {
        note!("Admin: {}", serving.admin);
        note!("Game: {} {}", serving.game, how_to_join(serving.game, own_addresses));
        residents = (bots > 0).then(|| Residents::start(serving.game, bots, is_new));
        match has_dashboard {
            true => dashboard = Some(Dashboard::open(folder.clone(), serving)),
            false => start_log(serving, global.json),
        }
    });
    drop(lock);
    let shown = dashboard.map_or(Ok(()), Dashboard::close);
    result?;
    let forgotten = residents.map_or(Ok(()), |residents| residents.forget(&folder));
    note!("Saved {folder} and stopped.");
    shown.and(forgotten.context("the world still remembers its bots; see `tinore players --all`"))
}

fn open(lock: FolderLock, args: &WorldArgs) -> anyhow::Result<(FolderLock, HostWorld)> {
    let world: HostWorld = lock.open()?;
    args.spec.check(world.spec())?;
    check_profile(args.profile, world.profile())?;
    Ok((lock, world))
}

fn reserve(address: SocketAddr, option: &str) -> anyhow::Result<Port> {
    Port::reserve(address).map_err(|error| match error.kind() {
        io::ErrorKind::AddrInUse => {
            anyhow!(
                "{address} is in use; stop what is using it, or choose another port with {option}"
            )
        }
        _ => anyhow!("cannot listen on {address}: {error}; choose another address with {option}"),
    })
}

/// This machine's addresses on local networks.
fn own_addresses() -> Vec<IpAddr> {
    let all = if_addrs::get_if_addrs().unwrap_or_default().into_iter().map(|it| it.ip());
    all.filter(|ip| matches!(ip, IpAddr::V4(ip) if ip.is_private())).collect()
}

fn how_to_join(game: SocketAddr, own_addresses: impl Fn() -> Vec<IpAddr>) -> String {
    let mut places = vec![game.to_string()];
    if game.ip().is_unspecified() {
        places = own_addresses().iter().map(|ip| format!("{ip}:{}", game.port())).collect();
        places.insert(0, format!("localhost:{}", game.port()));
    }
    format!("(join with Minecraft Java {SupportedReleases} at {})", places.join(" or "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_on_all_interfaces_names_addresses_that_can_be_typed() {
        let own = || vec!["192.168.1.5".parse().unwrap()];
        let advice = how_to_join("0.0.0.0:25565".parse().unwrap(), own);
        assert!(advice.ends_with("at localhost:25565 or 192.168.1.5:25565)"), "{advice}");
        let advice = how_to_join("127.0.0.1:4000".parse().unwrap(), own);
        assert!(
            advice.contains("1.21.7 to 26.1.2") && advice.ends_with("at 127.0.0.1:4000)"),
            "{advice}"
        );
    }
}
