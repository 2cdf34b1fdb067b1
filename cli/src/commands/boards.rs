//! `tinore boards`: lists attached and saved boards, without opening any port, and looks after one.

use std::net::SocketAddr;

use anyhow::Context;
use serde::Serialize;
use serde_json::json;
use tinore_link::LinkError;
use tinore_link::saved::SavedBoard;
use tinore_link::serial::Port;
use tinore_schemas::admin::{BoardRequest, Chip, GAME_PORT, HostName};

use super::status;
use crate::confirm::Plan;
use crate::global::Global;
use crate::output::{note, print, print_json, printable, report};
use crate::wifi;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show a board's chip, name and Wi-Fi, even if it has no world
    Info,
    /// List the Wi-Fi networks that a board can see
    Scan,
    /// Save a board's world and restart it; players are disconnected
    Reboot,
    /// Remove a saved board, and its admin key, from this computer
    Forget { name: String },
}

#[derive(Default, Serialize)]
struct Row {
    name: Option<HostName>,
    chip: Option<Chip>,
    mac: Option<String>,
    /// Where players join, when it was last seen.
    address: Option<SocketAddr>,
    port: Option<String>,
    usb: Option<&'static str>,
}

impl Row {
    fn on(port: Option<Port>) -> Self {
        let usb = port.as_ref().and_then(Port::kind);
        Self { usb, port: port.map(|port| port.path), ..Self::default() }
    }

    fn saved(board: SavedBoard) -> Self {
        let attached = Self::on(board.attached_port());
        let address = board.address.map(|admin| SocketAddr::new(admin.ip(), GAME_PORT));
        Self {
            name: Some(board.name),
            chip: Some(board.chip),
            mac: Some(board.mac),
            address,
            ..attached
        }
    }

    fn cells(&self) -> [String; 4] {
        let usb = self.usb.map_or_default(|kind| format!(" ({kind})"));
        [
            self.name.as_ref().map_or("(not saved)".into(), HostName::to_string),
            self.chip.map_or("-", Chip::name).into(),
            self.address.map_or("-".into(), |address| address.ip().to_string()),
            self.port.as_ref().map_or("not attached".into(), |port| printable(port) + &usb),
        ]
    }
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<()> {
    match args.command {
        None => list(global),
        Some(Command::Info) => {
            let info = global.target_to_read()?.connect()?.board()?;
            report(global, &info, status::table(&status::board_rows(&info)))
        }
        Some(Command::Scan) => {
            let networks = global.target_to_read()?.connect()?.scan()?;
            report(global, &networks, wifi::table(&networks))
        }
        Some(Command::Reboot) => reboot(global),
        Some(Command::Forget { name }) => forget(&name, global),
    }
}

fn list(global: &Global) -> anyhow::Result<()> {
    let saved = SavedBoard::all()?;
    let unsaved = SavedBoard::other_ports(&saved).into_iter().map(Some).map(Row::on);
    let rows: Vec<_> = saved.into_iter().map(Row::saved).chain(unsaved).collect();
    if global.json {
        return print_json(&rows);
    }
    if rows.is_empty() {
        note!("No board is attached or saved. Plug one in with a USB cable that carries data.");
        return Ok(());
    }
    let heading = ["name", "chip", "last address", "port"].map(String::from);
    let table: Vec<_> = [heading].into_iter().chain(rows.iter().map(Row::cells)).collect();
    let width = table.iter().map(|[name, ..]| name.len()).max().unwrap_or_default();
    table.iter().try_for_each(|[name, chip, address, port]| {
        print(format_args!("{name:<width$}  {chip:<7}  {address:<15}  {port}"))
    })
}

fn reboot(global: &Global) -> anyhow::Result<()> {
    let target = global.target()?;
    let mut client = target.connect()?;
    let facts = json!({ "name": client.board()?.host_name });
    if global.dry_run {
        return Plan { words: format!("restart {target}."), facts }.show(global);
    }
    match client.tell_board(BoardRequest::Reboot) {
        // The restart can overtake the answer.
        Ok(()) | Err(LinkError::Restarted) => {
            report(global, &facts, format_args!("Restarting {target}."))
        }
        Err(error) => Err(error.into()),
    }
}

fn forget(name: &str, global: &Global) -> anyhow::Result<()> {
    let board = SavedBoard::named(name)?
        .with_context(|| format!("no board is saved as {name}; `tinore boards` lists them"))?;
    let words = format!(
        "forget {name} and its admin key. Over a cable, `tinore flash --set-up-only --new-key` \
         saves it again."
    );
    let plan = Plan { words, facts: json!({ "name": board.name }) };
    if plan.confirm(global)? {
        board.forget()?;
        report(global, &plan.facts, format_args!("Forgot {name}."))?;
    }
    Ok(())
}
