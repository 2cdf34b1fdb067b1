//! The release archive, packed around the tested binary and unpacked away from the source.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tinore_schemas::layout::{APP, FLASH_BYTES};

use crate::harness::{Process, SERVE, Sandbox, Server};
use crate::{Bench, rom, span};

/// Each file, and something that it must say.
const CONTENTS: [(&str, &str); 13] = [
    ("README.md", "cargo xtask test"),
    ("CHANGELOG.md", env!("CARGO_PKG_VERSION")),
    ("NOTICE", "minecraft-data"),
    ("LICENSE-MIT", "Permission is hereby granted"),
    ("LICENSE-APACHE", "Apache License"),
    ("LICENSE-THIRD-PARTY", "\nesp-radio "),
    ("docs/install.md", "tinore.service"),
    ("tinore.service", "ExecStart=/usr/local/bin/tinore serve"),
    ("tinore.1", ".SS \"tinore changes rollback\""),
    ("completions/tinore.bash", "complete -F _tinore"),
    ("completions/_tinore", "#compdef tinore"),
    ("completions/tinore.fish", "complete -c tinore"),
    ("completions/tinore.ps1", "Register-ArgumentCompleter"),
];

#[track_caller]
fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Returns the folder that the archive holds.
fn unpack(sandbox: &Sandbox) -> PathBuf {
    let variable = |name| std::env::var_os(name).expect("run `cargo xtask test`");
    assert!(!variable("TINORE_BUNDLE_FIRMWARE").is_empty());
    let mut dist = Command::new(variable("TINORE_XTASK"));
    dist.args(["dist", "--binary", env!("CARGO_BIN_EXE_tinore"), "--into"]).arg(sandbox.path(""));
    let archive = succeed(&mut dist);
    succeed(Command::new("tar").args(["-xzf", archive.trim()]).current_dir(sandbox.path("")));
    archive.trim().strip_suffix(".tar.gz").unwrap().into()
}

#[test]
fn the_archive_is_complete_and_its_binary_serves_maps_backs_up_restores_and_flashes() {
    let sandbox = Sandbox::new();
    let folder = unpack(&sandbox);
    for (file, text) in CONTENTS {
        assert!(fs::read_to_string(folder.join(file)).unwrap().contains(text), "{file}");
    }
    let binary = folder.join("tinore");
    let tinore = |line: &str| sandbox.prepare(Command::new(&binary), line);

    let server = Server::start(Process::start(&mut tinore(&format!("{SERVE} --seed 42"))));
    succeed(&mut tinore("changes set 1 200 1 glass"));
    assert!(succeed(&mut tinore("map")).contains("seed 42"));
    succeed(&mut tinore("backup monday.tinore"));
    assert_eq!(server.process.signal("TERM").code, Some(0));
    succeed(&mut tinore("restore monday.tinore -t copy"));
    assert_eq!(succeed(&mut tinore("block 1 200 1 -t copy")), "glass\n");

    for model in [rom::C3, rom::C6] {
        flashes_the_built_program(&binary, model);
    }
}

fn flashes_the_built_program(binary: &Path, model: rom::Model) {
    let [bundled, built] = [(); 2].map(|()| Bench::new(model, FLASH_BYTES));
    let mut flash = bundled.sandbox.prepare(Command::new(binary), "flash -t tty --dry-run");
    assert!(succeed(&mut flash).contains("the built-in image"));
    bundled.rom.lock().unwrap().reset();
    bundled.write(&mut bundled.sandbox.prepare(Command::new(binary), "flash -t tty"));
    built.write(&mut built.command("flash -t tty"));

    // A program holds the SHA-256 of its ELF file, and ends with a checksum and its own SHA-256.
    let [bundled, built] = [bundled, built].map(|bench| bench.flash_bytes());
    let differing: Vec<_> = (0..built.len()).filter(|&at| built[at] != bundled[at]).collect();
    assert!(differing.len() <= 32 + 1 + 32, "{} bytes differ", differing.len());
    assert!(differing.iter().all(|at| span(APP).contains(at)));
}
