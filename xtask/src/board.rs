//! `cargo xtask board`: runs the firmware on QEMU.

use std::fs;
use std::io::ErrorKind;
use std::net::{SocketAddrV4, TcpListener};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use tinore_schemas::admin::{ADMIN_PORT, GAME_PORT};
use tinore_schemas::layout::FLASH_BYTES;

use crate::{firmware, riscv};

/// The instruction set of an ESP32-C3. The firmware expects each device in its slot.
const MACHINE: &str = "-M virt -m 32M -cpu rv32,a=false,f=false,d=false -bios none \
    -display none -monitor none -global virtio-device.event_idx=off \
    -device virtio-net-device,netdev=wifi,bus=virtio-mmio-bus.0 \
    -device virtio-blk-device,drive=flash,bus=virtio-mmio-bus.1 \
    -device virtio-rng-device,bus=virtio-mmio-bus.2";

/// Run the virtual board, until Ctrl-C cuts its power
#[derive(clap::Args)]
pub struct Options {
    /// Where players join; port 0 picks one
    #[arg(long, value_name = "ADDR:PORT", default_value = "127.0.0.1:25565")]
    pub bind: SocketAddrV4,
    /// Where to offer the admin port, which answers once the board has a key
    #[arg(long, value_name = "ADDR:PORT")]
    pub admin: Option<SocketAddrV4>,
    /// The flash image, created if missing
    #[arg(long, value_name = "FILE", default_value = "board.flash")]
    pub flash: PathBuf,
    /// A symlink to make to the serial port; on Windows, one end of a pair of COM ports
    #[arg(long, value_name = "PATH")]
    pub serial: Option<PathBuf>,
    /// Run this build instead of making one
    #[arg(long, value_name = "FILE")]
    pub image: Option<PathBuf>,
    /// More arguments for QEMU
    #[arg(last = true)]
    pub qemu: Vec<String>,
}

/// A board that is wired up, and not yet powered.
pub struct Wired {
    pub qemu: Command,
    pub game: SocketAddrV4,
    pub admin: Option<SocketAddrV4>,
}

pub fn run(options: Options) -> Result<()> {
    let serial = options.serial.clone();
    let Wired { qemu, game, admin } = wire(options)?;
    serial.inspect(|path| eprintln!("Serial: {}", path.display()));
    admin.inspect(|admin| eprintln!("Admin: {admin}"));
    eprintln!("Game: {game} (Ctrl-C cuts the power)");
    hand_over(qemu)
}

pub fn wire(options: Options) -> Result<Wired> {
    let mut qemu = riscv::qemu()?;
    let image = options.image.map_or_else(|| firmware::QEMU.build(), Ok)?;
    let game = choose_port(options.bind)?;
    let admin = options.admin.map(choose_port).transpose()?;
    prepare_flash(&options.flash)?;

    // With `restrict`, the board reaches nothing but those who connect to it.
    let mut network = format!("user,id=wifi,restrict=on,ipv6=off,hostfwd=tcp:{game}-:{GAME_PORT}");
    network.extend(admin.map(|admin| format!(",hostfwd=tcp:{admin}-:{ADMIN_PORT}")));
    let file = options.flash.to_str().context("the flash image's path is not Unicode")?;
    let file = file.replace(',', ",,");
    qemu.current_dir(".").args(MACHINE.split(' ')).args(["-netdev", &network]);
    qemu.arg("-blockdev").arg(format!("node-name=flash,driver=file,filename={file}"));
    qemu.arg("-kernel").arg(image).args(options.qemu);
    match &options.serial {
        Some(path) => attach_serial(&mut qemu, path)?,
        None => _ = qemu.args(["-serial", "null"]),
    }
    Ok(Wired { qemu, game, admin })
}

/// QEMU's own complaint about a port does not give the cause.
fn choose_port(address: SocketAddrV4) -> Result<SocketAddrV4> {
    let listener = TcpListener::bind(address)
        .with_context(|| format!("cannot listen on {address}; choose another address"))?;
    Ok(SocketAddrV4::new(*address.ip(), listener.local_addr()?.port()))
}

fn prepare_flash(path: &Path) -> Result<()> {
    let shown = path.display();
    match fs::metadata(path) {
        Ok(file) if file.len() == u64::from(FLASH_BYTES) => Ok(()),
        // An empty file holds nothing to lose, and is what `mktemp` makes.
        Ok(file) if file.len() > 0 => {
            bail!("{shown} is not a flash image of {FLASH_BYTES} bytes; name a new file")
        }
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(error).with_context(|| format!("cannot open {shown}"))
        }
        _ => fs::write(path, vec![0xFF; FLASH_BYTES as usize])
            .with_context(|| format!("cannot create {shown}")),
    }
}

/// QEMU's own pty notices a listener only once a second, so it is given one that stays open.
/// That one fills up when nobody reads, as a chip's USB port does.
#[cfg(unix)]
fn attach_serial(qemu: &mut Command, link: &Path) -> Result<()> {
    use std::os::fd::IntoRawFd;

    use rustix::fs::{Mode, OFlags};
    use rustix::{pty, termios};

    let board_end = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY)?;
    pty::grantpt(&board_end)?;
    pty::unlockpt(&board_end)?;
    let device = pty::ptsname(&board_end, Vec::new())?.into_string()?;
    let host_end = rustix::fs::open(&device, OFlags::RDWR | OFlags::NOCTTY, Mode::empty())?;
    let mut settings = termios::tcgetattr(&host_end)?;
    settings.make_raw();
    termios::tcsetattr(&host_end, termios::OptionalActions::Now, &settings)?;

    if link.is_symlink() {
        fs::remove_file(link)?;
    }
    std::os::unix::fs::symlink(device, link)
        .with_context(|| format!("cannot make {} a link to the serial port", link.display()))?;
    // QEMU inherits both ends.
    let [board_end, _] = [board_end, host_end].map(IntoRawFd::into_raw_fd);
    qemu.args(["-add-fd", &format!("fd={board_end},set=1"), "-serial", "pipe:/dev/fdset/1"]);
    Ok(())
}

#[cfg(not(unix))]
fn attach_serial(qemu: &mut Command, port: &Path) -> Result<()> {
    qemu.arg("-serial").arg(port);
    Ok(())
}

/// On Unix this process becomes QEMU, so that no signal can leave a board running unseen.
fn hand_over(mut qemu: Command) -> Result<()> {
    #[cfg(unix)]
    let status: std::io::Result<std::process::ExitStatus> =
        Err(std::os::unix::process::CommandExt::exec(&mut qemu));
    #[cfg(not(unix))]
    let status = qemu.status();
    ensure!(status.context("cannot start QEMU")?.success(), "QEMU failed");
    Ok(())
}
