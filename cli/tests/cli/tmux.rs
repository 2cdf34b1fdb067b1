//! A command in a tmux of its own, whose screen can be read as a person would see it.

use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::harness::{PATIENCE, Sandbox, send_signal, wrap};

/// Notes the terminal's modes on either side of the command, and keeps the window open.
const SCRIPT: &str = r#"before=$(stty -g)
sh -c 'echo $$ > pid; exec "$@"' sh "$@"
status=$?
[ "$(stty -g)" = "$before" ] && echo "ended with $status, in the old modes"
exec cat"#;

pub struct Tmux {
    socket: PathBuf,
}

impl Tmux {
    /// In a window of 80 x 24.
    pub fn run(sandbox: &Sandbox, command: &Command) -> Self {
        // A server that has been told to end may still hold its socket.
        let mut sockets = (0..).map(|number| sandbox.path(&format!("tmux{number}")));
        let tmux = Self { socket: sockets.find(|path| !path.exists()).unwrap() };
        let mut start = tmux.command("-u -f /dev/null new-session -d -x 80 -y 24");
        wrap(start.args(["sh", "-c", SCRIPT, "sh"]), command);
        output(start.current_dir(sandbox.path("")));
        tmux
    }

    fn command(&self, line: &str) -> Command {
        let mut tmux = Command::new("tmux");
        tmux.arg("-u").arg("-S").arg(&self.socket).args(line.split(' '));
        tmux
    }

    pub fn ask(&self, line: &str) -> String {
        output(&mut self.command(line))
    }

    /// Names between spaces, as tmux has them.
    pub fn press(&self, keys: &str) -> &Self {
        self.ask(&format!("send-keys {keys}"));
        self
    }

    pub fn type_text(&self, text: &str) -> &Self {
        output(self.command("send-keys -l").arg(text));
        self
    }

    #[track_caller]
    pub fn find(&self, words: &str) -> &Self {
        let start = Instant::now();
        loop {
            let screen = self.ask("capture-pane -p");
            if screen.contains(words) {
                return self;
            }
            assert!(start.elapsed() < PATIENCE, "no {words:?} in\n{screen}");
            std::thread::sleep(Duration::from_millis(25));
        }
    }

    pub fn signal(&self, name: &str) {
        let process = std::fs::read_to_string(self.socket.with_file_name("pid")).unwrap();
        send_signal(name, process.trim().parse().unwrap());
    }

    /// Waits for the command to end, and checks that the terminal is as it was found.
    #[track_caller]
    pub fn assert_restored(&self, status: i32) {
        self.find(&format!("ended with {status}, in the old modes"));
        let flags = self.ask("display -p #{alternate_on}#{mouse_any_flag}#{cursor_flag}");
        assert_eq!(flags.trim(), "001", "the other screen, the mouse, the cursor");
    }
}

impl Drop for Tmux {
    fn drop(&mut self) {
        self.command("kill-server").output().ok();
    }
}

#[track_caller]
fn output(command: &mut Command) -> String {
    let output = command.output().expect("tmux, which `cargo xtask test` installs");
    assert!(output.status.success(), "{command:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}
