//! Pseudo-terminals, which stand in for a user's terminal and for a serial cable.

use std::fs::File;
use std::path::PathBuf;

use anyhow::Result;
use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};

pub struct Pty {
    pub master: File,
    pub slave: File,
    /// The slave's.
    pub path: PathBuf,
}

impl Pty {
    pub fn open() -> Result<Self> {
        let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC)?;
        pty::grantpt(&master)?;
        pty::unlockpt(&master)?;
        let path = PathBuf::from(pty::ptsname(&master, [])?.into_string()?);
        Ok(Self { master: master.into(), slave: open_terminal(&path)?, path })
    }
}

/// Without making it this process's own terminal.
pub fn open_terminal(path: &std::path::Path) -> Result<File> {
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    Ok(rustix::fs::open(path, flags, Mode::empty())?.into())
}
