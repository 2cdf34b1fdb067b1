//! `tinore flash`: from a blank board to an address to join.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use indicatif::HumanBytes;
use serde_json::{Value, json};
use tinore_core::terrain::{Builtin, Generator};
use tinore_core::wire::SupportedReleases;
use tinore_desktop::key;
use tinore_link::saved::{SavedBoard, format_mac};
use tinore_link::serial::Port;
use tinore_link::words::describe_spec;
use tinore_link::{Client, Target};
use tinore_schemas::admin::{
    Address, AdminKey, BoardRequest, Chip, Country, GAME_PORT, HostName, Ssid,
};
use tinore_schemas::layout::WORLD;

use super::config::parse_country;
use super::monitor;
use crate::args::SpecArgs;
use crate::confirm::{Plan, offer};
use crate::flash::{Contents, Image, Loader, keep_flash, keep_world, setup};
use crate::global::Global;
use crate::output::{note, report, usage_error};
use crate::wifi;

#[derive(clap::Args)]
pub struct Args {
    /// The serial port, as -t also gives it [default: that of the only attached board]
    #[arg(short, long)]
    port: Option<PathBuf>,
    /// The Wi-Fi network to join. Its password is asked for, or taken from TINORE_WIFI_PASSWORD
    #[arg(long, visible_alias = "ssid", value_name = "NETWORK")]
    wifi: Option<Ssid>,
    /// The country that the radio is in, as two letters such as DE
    #[arg(long, value_parser = parse_country)]
    country: Option<Country>,
    /// The board's host name, under which it is saved [default: tinore- and six digits]
    #[arg(long)]
    name: Option<HostName>,
    #[command(flatten)]
    spec: SpecArgs,
    /// Wipe the board's world and settings, after offering a backup
    #[arg(long)]
    erase: bool,
    /// Where to keep a copy of what is wiped
    #[arg(long, value_name = "DIR", default_value = ".")]
    keep_in: PathBuf,
    /// Keep no copy of what is wiped
    #[arg(long, conflicts_with = "keep_in")]
    no_backup: bool,
    /// A firmware build, as an ELF file
    #[arg(long, value_name = "FILE")]
    image: Option<PathBuf>,
    /// Leave the firmware as it is, and only set the board up
    #[arg(long, conflicts_with_all = ["erase", "image"])]
    set_up_only: bool,
    /// Give the board a fresh admin key, which shuts out whoever has the old one
    #[arg(long, conflicts_with = "key_file")]
    new_key: bool,
    /// The speed of writing through a USB-UART bridge
    #[arg(long, default_value_t = 460_800, value_parser = clap::value_parser!(u32).range(115_200..=3_000_000))]
    baud: u32,
    /// Afterwards, follow the board's log
    #[arg(long)]
    monitor: bool,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<()> {
    // Whatever can be refused is refused before the board is touched.
    Builtin::for_world(&args.spec.to_spec(Builtin::DEFAULT_NAME)?).map_err(usage_error)?;
    let images =
        (!args.set_up_only).then(|| Image::candidates(args.image.as_deref())).transpose()?;
    let port = find_port(&args, global)?;
    let new_key = match &global.key_file {
        Some(path) => Some(key::read(path)?),
        None => args.new_key.then(|| AdminKey(key::entropy())),
    };
    let credentials =
        args.wifi.clone().filter(|_| !global.dry_run).map(wifi::credentials).transpose()?;

    let mut facts = json!({ "port": port.path });
    let mut client = match images {
        Some(images) => match write(&args, images, &port, &mut facts, global)? {
            Some(was_reset) => setup::await_firmware(&port, was_reset)?,
            None => return Ok(()),
        },
        None if global.dry_run => {
            return Plan { words: format!("set up the board on {}.", port.path), facts }
                .show(global);
        }
        None => Target::Serial(port.clone()).connect()?,
    };
    if let Some(name) = &args.name {
        setup::rename(&mut client, name)?;
    }
    if let Some(country) = args.country {
        client.tell_board(BoardRequest::SetCountry(country))?;
    }
    setup::save(&mut client, &port, new_key)?;
    setup::choose_terrain(&mut client, &args.spec)?;
    let address = wifi::join(&mut client, credentials)?;
    let is_saved = setup::save(&mut client, &port, None)?;
    announce(&mut client, address, is_saved, facts, global)?;
    drop(client);
    if args.monitor { monitor::follow_log(Target::Serial(port), global) } else { Ok(()) }
}

fn find_port(args: &Args, global: &Global) -> anyhow::Result<Port> {
    if let Some(path) = &args.port {
        return Ok(Port::named(path));
    }
    if global.target.is_empty() {
        let mut ports = Port::attached();
        if ports.len() > 1 {
            let paths: Vec<_> = ports.into_iter().map(|port| port.path).collect();
            return Err(usage_error(format!("choose one of {} with --port", paths.join(", "))));
        }
        return ports.pop().context(
            "no board is attached; use a USB cable that carries data, as many only charge, or \
             name the port with --port",
        );
    }
    match global.target()? {
        Target::Serial(port) => Ok(port),
        Target::Board(board) => board.attached_port().with_context(|| {
            format!("{} is not attached; plug it in, or name its port with --port", board.name)
        }),
        other => Err(usage_error(format!("{other} is not a serial port or a saved board"))),
    }
}

/// Returns whether the board could be reset afterwards, or `None` after a dry run.
fn write(
    args: &Args,
    images: Vec<Image>,
    port: &Port,
    facts: &mut Value,
    global: &Global,
) -> anyhow::Result<Option<bool>> {
    let mut loader = Loader::connect(port, args.baud)?;
    let board = loader.board.clone();
    let (size, mac) = (board.flash_size.size(), board.mac_address.clone().unwrap_or_default());
    note!("Found an {} with {} of flash on {}.", board.chip, HumanBytes(size.into()), port.path);
    let image = Image::choose(images, &board).context("nothing was written")?;
    let segments = image.segments(&board)?;
    // A saved board's name leads only to a port, which may have another board on it by now.
    if let Ok(Target::Board(named)) = global.target()
        && args.port.is_none()
        && !global.target.is_empty()
    {
        ensure!(
            named.mac == mac,
            "the board on {} is not {}; see `tinore boards`",
            port.path,
            named.name
        );
    }
    args.name.iter().try_for_each(|name| setup::check_name_is_free(name, &mac))?;

    let contents = Contents::survey(&mut loader)?;
    let wipes =
        matches!(contents, Contents::Foreign(_)) || args.erase && contents == Contents::Tinore;
    (facts["held"], facts["erased"]) = (contents.name().into(), wipes.into());
    (facts["flash_bytes"], facts["image"]) = (size.into(), image.source.clone().into());
    let plan = Plan { words: describe(&contents, wipes, &image), facts: facts.clone() };
    if (wipes || global.dry_run) && !plan.confirm(global)? {
        return Ok(None);
    }
    if wipes {
        let kept = keep(args, &contents, &mut loader, global).context(
            "nothing was changed, as no copy could be kept (see --keep-in and --no-backup)",
        )?;
        kept.iter().for_each(|path| note!("The copy is {}.", path.display()));
        facts["kept"] = json!(kept.map(|path| path.display().to_string()));
        // Before the write, so that a board with tinore's partitions never has a stranger's data.
        Contents::wipe(&mut loader)?;
        // Its key is gone, so nothing that was saved about it holds.
        SavedBoard::with_mac(&mac)?.iter().try_for_each(SavedBoard::forget)?;
    }
    loader.write(&segments)?;
    note!("Wrote and verified {}.", image.source);
    Ok(Some(loader.can_reset))
}

fn describe(contents: &Contents, wipes: bool, image: &Image) -> String {
    let rest = match contents {
        Contents::Blank => "to the blank board".into(),
        Contents::Tinore if wipes => {
            "and wipe the board's world, Wi-Fi settings and admin key".into()
        }
        Contents::Tinore => "and keep the board's world and settings".into(),
        Contents::Foreign(name) => format!(
            "over the board's other firmware{}, and clear the flash where tinore keeps its world; \
             anything that it saved, such as a Bareiron world, is lost",
            name.as_ref().map_or_default(|name| format!(" ({name})"))
        ),
    };
    format!("write {} {rest}.", image.source)
}

fn keep(
    args: &Args,
    contents: &Contents,
    loader: &mut Loader,
    global: &Global,
) -> anyhow::Result<Option<PathBuf>> {
    type Keep = fn(&mut Loader, &Path) -> anyhow::Result<PathBuf>;
    let (question, keep): (_, Keep) = match contents {
        Contents::Foreign(_) => ("Save a copy of the old flash first?", keep_flash),
        _ if loader.is_blank(WORLD.offset, WORLD.len)? => return Ok(None),
        _ => ("Back the world up first?", keep_world),
    };
    if args.no_backup || !offer(question, global)? {
        return Ok(None);
    }
    std::fs::create_dir_all(&args.keep_in).with_context(|| args.keep_in.display().to_string())?;
    keep(loader, &args.keep_in).map(Some)
}

fn announce(
    client: &mut Client,
    address: Option<Address>,
    is_saved: bool,
    mut facts: Value,
    global: &Global,
) -> anyhow::Result<()> {
    let (info, spec, versions) = (client.board()?, client.info()?.spec, SupportedReleases);
    let name = &info.host_name;
    let mut lines = vec![format!("{name} is running a world with {}.", describe_spec(&spec))];
    lines.push(match address {
        Some(_) if info.chip == Chip::Qemu => {
            format!("Join at the address that `cargo xtask board` printed, with Minecraft Java {versions}.")
        }
        Some(address) => format!(
            "Join at {address}, with Minecraft Java {versions}: pick one of those in the launcher, \
             under Installations.\nIt is also in the game's list of LAN worlds."
        ),
        None => "Nobody can join until it has Wi-Fi: `tinore config set wifi NETWORK`.".into(),
    });
    lines.push(match is_saved {
        true => format!("Watch it with `tinore top -t {name}`."),
        false => "It was not saved, as its admin key is on another computer. Add --new-key to replace that.".into(),
    });
    let join = address.map(|address| format!("{address}:{GAME_PORT}"));
    (facts["name"], facts["saved"], facts["address"]) = (json!(name), is_saved.into(), json!(join));
    (facts["chip"], facts["mac"]) = (json!(info.chip), format_mac(info.mac).into());
    (facts["versions"], facts["spec"]) = (versions.to_string().into(), json!(spec));
    report(global, &facts, lines.join("\n"))
}
