//! `cargo xtask tables`: turns the minecraft-data package into the committed `generated` folders.

mod behaviour;
mod game;
mod ids;
mod items;
mod names;
mod packet;
mod patterns;
mod properties;
mod protocols;
mod recipes;
mod registries;
mod rust;
mod source;
mod tags;
mod versions;

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::{npm, shell};
use source::Source;

/// The release whose block state and item ids are stored in worlds. It can never change.
const STORED_RELEASE: &str = "1.21.8";

/// A generated file, with its path from the workspace's root.
struct Output {
    path: String,
    bytes: Vec<u8>,
}

pub fn write() -> Result<()> {
    for output in stale_outputs()? {
        let path = shell::root().join(&output.path);
        fs::create_dir_all(path.parent().context("an output has no folder")?)?;
        fs::write(path, output.bytes).with_context(|| format!("cannot write {}", output.path))?;
        eprintln!("wrote {}", output.path);
    }
    Ok(())
}

pub fn check() -> Result<()> {
    let stale: Vec<String> = stale_outputs()?.into_iter().map(|output| output.path).collect();
    ensure!(stale.is_empty(), "out of date: {}; run `cargo xtask tables`", stale.join(", "));
    Ok(())
}

fn stale_outputs() -> Result<Vec<Output>> {
    let source = Source::open(&npm::ensure_packages()?)?;
    let stored = source.release(STORED_RELEASE)?;
    let mut outputs = game::generate(&stored)?;
    outputs.extend([items::generate(&source, &stored)?, recipes::generate(&source, &stored)?]);
    outputs.extend(names::generate(&stored));
    outputs.extend(versions::generate(&source, &stored)?);
    outputs.retain(|output| {
        !fs::read(shell::root().join(&output.path)).is_ok_and(|bytes| bytes == output.bytes)
    });
    Ok(outputs)
}
