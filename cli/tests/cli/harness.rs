//! Runs `tinore` in a folder of its own.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::Value;

/// Only a test that is failing waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);
pub const SERVE: &str = "serve --bind 127.0.0.1:0";
pub const HEADER: &str = "dimension,x,y,z,block\n";
const TINORE: &str = env!("CARGO_BIN_EXE_tinore");

pub struct Sandbox(tempfile::TempDir);

impl Default for Sandbox {
    fn default() -> Self {
        Self::new()
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a stopped world in the default folder.
    pub fn with_world() -> Self {
        let sandbox = Self::new();
        sandbox.ok("new world --seed 1 --generator bareiron");
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// `line` is split at spaces.
    pub fn command(&self, line: &str) -> Command {
        self.prepare(Command::new(TINORE), line)
    }

    /// `script` finds the command in `"$@"`.
    #[cfg(unix)]
    pub fn start_in_shell(&self, script: &str, line: &str) -> Process {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, "sh", TINORE]);
        Process::start(&mut self.prepare(shell, line))
    }

    /// As [`Self::command`], for another program.
    pub fn prepare(&self, mut command: Command, line: &str) -> Command {
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command
            .env_remove("TINORE_TARGET")
            .env_remove("TINORE_KEY")
            .env_remove("TINORE_FIRMWARE_DIR");
        // The boards of whoever runs the tests are left alone.
        command.env("TINORE_CONFIG_DIR", self.path("config")).env("TINORE_PORTS", "");
        command.env("TINORE_LAN_LIST", "127.0.0.1:0").env_remove("TINORE_WIFI_PASSWORD");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn start(&self, line: &str) -> Process {
        Process::start(&mut self.command(line))
    }

    pub fn run(&self, line: &str) -> Outcome {
        self.start(line).finish()
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let outcome = self.run(line);
        assert_eq!(outcome.code, Some(0), "{line}: {outcome:?}");
        outcome.out
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json"))).unwrap()
    }

    /// Checks the exit status and the error, and that no file was made, changed or removed.
    #[track_caller]
    pub fn refuses(&self, line: &str, code: i32, cause: &str) {
        let before = self.files();
        let outcome = self.run(line);
        let is_refused = outcome.code == Some(code) && outcome.out.is_empty();
        assert!(is_refused && outcome.err.contains(cause), "{line}: {outcome:?}");
        assert!(self.files() == before, "{line} changed files");
    }

    #[track_caller]
    pub fn list(&self, target: &str) -> String {
        self.ok(&format!("changes list --format csv -t {target}"))
    }

    /// Every file with its contents, and every folder. Windows lets nobody read a locked file.
    pub fn files(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        fn visit(folder: &Path, files: &mut BTreeMap<PathBuf, Option<Vec<u8>>>) {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_dir() {
                    visit(&path, files);
                }
                files.insert(path.clone(), fs::read(path).ok());
            }
        }
        let mut files = BTreeMap::new();
        visit(self.0.path(), &mut files);
        files
    }

    pub fn serve(&self, arguments: &str) -> Server {
        Server::start(self.start(&format!("{SERVE} {arguments}")))
    }
}

/// A child that is killed if its test ends first.
pub struct Process {
    child: Child,
    pub out: Lines,
    pub err: Lines,
}

pub struct Lines(Receiver<String>);

impl Lines {
    fn of(stream: Option<impl Read + Send + 'static>) -> Self {
        let (sender, receiver) = mpsc::channel();
        let Some(stream) = stream else { return Self(receiver) };
        std::thread::spawn(move || {
            let (mut reader, mut line) = (BufReader::new(stream), String::new());
            while reader.read_line(&mut line).is_ok_and(|len| len > 0) {
                sender.send(std::mem::take(&mut line)).ok();
            }
        });
        Self(receiver)
    }

    /// Skips to the first line that has `text`.
    #[track_caller]
    pub fn find(&self, text: &str) -> String {
        let (start, mut skipped) = (Instant::now(), String::new());
        while let Some(left) = PATIENCE.checked_sub(start.elapsed()) {
            match self.0.recv_timeout(left) {
                Ok(line) if line.contains(text) => return line,
                Ok(line) => skipped += &line,
                Err(_) => break,
            }
        }
        panic!("no line has {text:?}:\n{skipped}");
    }
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.spawn().unwrap();
        let (out, err) = (Lines::of(child.stdout.take()), Lines::of(child.stderr.take()));
        Self { child, out, err }
    }

    pub fn with_input(mut self, input: &str) -> Self {
        self.child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        self
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Standard input stays open, so a command that waits on it fails the test.
    pub fn finish(mut self) -> Outcome {
        let code = wait_for(|| self.child.try_wait().unwrap()).code();
        Outcome { code, out: self.out.0.iter().collect(), err: self.err.0.iter().collect() }
    }

    #[cfg(unix)]
    pub fn signal(self, name: &str) -> Outcome {
        send_signal(name, self.id());
        self.finish()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// Dropping it is SIGKILL.
pub struct Server {
    pub process: Process,
    pub game: String,
    pub admin: String,
}

impl Server {
    pub fn start(process: Process) -> Self {
        let address = |label| process.err.find(label).split_whitespace().nth(1).unwrap().to_owned();
        Self { admin: address("Admin: "), game: address("Game: "), process }
    }

    /// The arguments that reach the server of `world` as another machine would.
    pub fn remote(&self) -> String {
        format!("{} --key-file world/admin.key", self.admin)
    }
}

#[track_caller]
pub fn wait_for<T>(mut condition: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = condition() {
            return value;
        }
        assert!(start.elapsed() < PATIENCE, "waited in vain");
        std::thread::sleep(Duration::from_millis(3));
    }
}

#[cfg(unix)]
pub fn send_signal(name: &str, process: u32) {
    let kill = Command::new("sh").arg("-c").arg(format!("kill -{name} {process}")).status();
    assert!(kill.unwrap().success());
}

/// Ends a command such as `setsid` with the one that it is to run, and takes over its environment.
#[cfg(target_os = "linux")]
pub fn wrap<'c>(outer: &'c mut Command, inner: &Command) -> &'c mut Command {
    for (name, value) in inner.get_envs() {
        match value {
            Some(value) => outer.env(name, value),
            None => outer.env_remove(name),
        };
    }
    outer.arg(inner.get_program()).args(inner.get_args())
}

/// A list of `count` changes in the sky, a hundred to a chunk, in the order that `list` prints.
pub fn sky_changes(count: usize, block: &str) -> String {
    let row = |n| format!("overworld,{},{},{},{block}\n", n / 100 * 16, 200 + n % 100, -5);
    [HEADER.to_owned()].into_iter().chain((0..count).map(row)).collect()
}
