//! `cargo xtask dist`: the release archive, whose one binary has the firmware inside.

pub mod bundle;
mod licences;

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::shell;

/// Each file's place in the source; it goes at the top of the archive.
const FILES: [&str; 6] =
    ["README.md", "CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT", "NOTICE", "cli/tinore.service"];

/// Each file's place in the archive, and the command of tinore that prints it.
const PRINTED: [(&str, &str); 5] = [
    ("tinore.1", "manual"),
    ("completions/tinore.bash", "completions bash"),
    ("completions/_tinore", "completions zsh"),
    ("completions/tinore.fish", "completions fish"),
    ("completions/tinore.ps1", "completions powershell"),
];

/// Make the release archive for this kind of computer, with the firmware inside the binary
#[derive(clap::Args)]
pub struct Options {
    /// Pack this build of tinore as it is, with quick compression, and build nothing
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// Where the archive goes [default: target/dist]
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
}

pub fn run(options: Options) -> Result<()> {
    let (binary, compression) = match options.binary {
        Some(binary) => (std::path::absolute(binary)?, Compression::fast()),
        None => (release_binary()?, Compression::best()),
    };
    let host = shell::output(shell::command("rustc").args(["--print", "host-tuple"]))?;
    let name = format!("tinore-{}-{host}", env!("CARGO_PKG_VERSION"));
    let staged = tempfile::tempdir()?;
    stage(&binary, &host, staged.path())?;

    let folder = options.into.unwrap_or_else(|| shell::root().join("target/dist"));
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let path = folder.join(format!("{name}.tar.gz"));
    // Renamed when whole, so that a failure leaves nothing that looks like a release.
    let partial = path.with_extension("partial");
    let mut archive = tar::Builder::new(GzEncoder::new(File::create(&partial)?, compression));
    // No owner or umask of the builder's goes along.
    archive.mode(tar::HeaderMode::Deterministic);
    archive.append_dir_all(&name, staged.path())?;
    archive.append_dir_all(format!("{name}/docs"), shell::root().join("docs"))?;
    archive.into_inner()?.finish()?;
    fs::rename(partial, &path)?;
    println!("{}", path.display());
    Ok(())
}

fn release_binary() -> Result<PathBuf> {
    bundle::chips().try_for_each(|chip| chip.build().map(drop))?;
    bundle::prepare()?;
    let mut cargo = bundle::cargo("build");
    cargo.args(["--locked", "--release", "--package", "tinore"]);
    // Set for this package alone, so that other release builds share the rest.
    shell::built_tinore(cargo.args(["--config", "profile.release.package.tinore.strip=true"]))
}

fn stage(binary: &Path, host: &str, folder: &Path) -> Result<()> {
    let copy = |from: &Path, name: &Path| {
        fs::copy(from, folder.join(name)).with_context(|| format!("cannot copy {}", from.display()))
    };
    copy(binary, format!("tinore{EXE_SUFFIX}").as_ref())?;
    for file in FILES.map(|file| shell::root().join(file)) {
        copy(&file, file.file_name().unwrap_or_default().as_ref())?;
    }
    fs::create_dir(folder.join("completions"))?;
    for (name, line) in PRINTED {
        let text = shell::output(Command::new(binary).args(line.split(' ')))?;
        fs::write(folder.join(name), text + "\n")?;
    }
    Ok(fs::write(folder.join("LICENSE-THIRD-PARTY"), licences::text(host)?)?)
}
