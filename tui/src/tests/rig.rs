//! A dashboard with no terminal, on made-up readings or on a real target.

use std::collections::HashSet;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use tempfile::TempDir;
use tinore_desktop::Folder;
use tinore_link::{Client, LinkError, Mode, Target};
use tinore_schemas::admin::LogEvent;
use tinore_schemas::{Profile, WorldSpec};

use super::sample::{log, mobs, name, reading, status};
use crate::app::App;
use crate::watch::Update;
use crate::{Message, Options, feed, keys, screen};

const PATIENCE: Duration = Duration::from_secs(30);

/// Of seed 42, and in a folder that lasts as long as the first value.
pub fn new_world() -> (TempDir, Folder) {
    let scratch = TempDir::new().unwrap();
    let (folder, generator) = (Folder::new(scratch.path().join("world")), "bareiron".try_into());
    let spec = WorldSpec { seed: 42, generator: generator.unwrap(), options: <_>::default() };
    tinore_link::create_world(&folder, &spec, Profile::Desktop, |_| Ok::<_, LinkError>(()))
        .unwrap();
    (scratch, folder)
}

pub struct Rig {
    pub app: App,
    /// Holds a stopped world's folder, and has room for a test's files.
    pub scratch: TempDir,
    messages: Receiver<Message>,
    size: (u16, u16),
}

impl Rig {
    /// Really follows its targets, if `is_real`. With none, `options` has a seed.
    pub fn new(targets: Vec<Target>, options: Options, is_real: bool) -> Self {
        let (sender, messages) = mpsc::sync_channel(crate::QUEUE);
        let app = App::new(targets, &options, sender.clone(), |index, target| match is_real {
            true => feed::start(target.clone(), index, sender.clone()),
            false => mpsc::channel().0,
        });
        let mut rig = Self { app, scratch: TempDir::new().unwrap(), messages, size: (80, 24) };
        rig.render();
        rig
    }

    /// Targets that give only the readings that a test makes up, and never finish any work.
    pub fn unconnected(names: &[&str]) -> Self {
        let targets = names.iter().map(|name| Target::Backup(name.into())).collect();
        Self::new(targets, Options::default(), false)
    }

    /// It has watched three made-up players for two minutes.
    pub fn busy() -> Self {
        let mut rig = Self::unconnected(&["world"]);
        rig.update(Update::Connected(Mode::Live));
        for second in 1..=120 {
            rig.update(reading(status(second, 3)));
        }
        let text =
            "who built the tower by the lake? I would like to put a bridge from there to the hill";
        rig.update(mobs(11)).update(log(1, LogEvent::Joined { name: name(1) }));
        rig.update(log(95, LogEvent::Chat { name: name(2), text }));
        rig
    }

    pub fn serving() -> Self {
        let mut rig = Self::busy();
        rig.app.serving = Some(([0, 0, 0, 0], 25565).into());
        rig
    }

    /// A real, new world of seed 42, on which work is really done.
    pub fn stopped_world() -> Self {
        let (scratch, folder) = new_world();
        let mut rig = Self::watching(Target::Folder(folder), scratch);
        rig.wait_for("This world is stopped");
        rig
    }

    /// A real target that lies in `scratch`, under the name `world`.
    pub fn watching(target: Target, scratch: TempDir) -> Self {
        let mut rig = Self::new(vec![target], Options::default(), true);
        (rig.scratch, rig.app.model.live[0].name) = (scratch, "world".into());
        rig
    }

    /// A link of the test's own to a real target. It holds a stopped world until it is dropped.
    pub fn connect(&self) -> Client {
        self.app.model.targets[0].connect().unwrap()
    }

    pub fn sized(&mut self, width: u16, height: u16) -> &mut Self {
        self.size = (width, height);
        self.render();
        self
    }

    pub fn update(&mut self, update: Update) -> &mut Self {
        self.update_target(0, update)
    }

    pub fn update_target(&mut self, target: usize, update: Update) -> &mut Self {
        self.app.handle(Message::Update(target, update));
        self
    }

    /// Every input also checks that no key has two meanings in the state that it leads to.
    pub fn input(&mut self, event: Event) -> &mut Self {
        self.app.handle(Message::Input(Ok(event)));
        self.render();
        let mut seen = HashSet::new();
        for name in keys::available(&self.app).iter().flat_map(keys::Row::names) {
            assert!(seen.insert(name), "{name} has two meanings");
        }
        self
    }

    /// Names between spaces, as in the key tables.
    pub fn press(&mut self, names: &str) -> &mut Self {
        names.split(' ').fold(self, |rig, name| rig.input(Event::Key(keys::named(name))))
    }

    pub fn type_text(&mut self, text: &str) -> &mut Self {
        text.chars().fold(self, |rig, it| rig.input(Event::Key(KeyCode::Char(it).into())))
    }

    pub fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) -> &mut Self {
        self.input(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }))
    }

    /// Clicks where these words first stand.
    #[track_caller]
    pub fn click(&mut self, words: &str) -> &mut Self {
        let symbols = self.assert_shows(words).symbols();
        let cell = symbols[..symbols.find(words).unwrap()].chars().count() as u16;
        self.mouse(MouseEventKind::Down(MouseButton::Left), cell % self.size.0, cell / self.size.0)
    }

    /// Takes readings and the results of work until the screen shows these words.
    #[track_caller]
    pub fn wait_for(&mut self, words: &str) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !self.text().contains(words)
            && Instant::now() < deadline
            && let Ok(message) = self.messages.recv_timeout(deadline - Instant::now())
        {
            self.app.handle(message);
        }
        self.assert_shows(words)
    }

    #[track_caller]
    pub fn assert_shows(&mut self, words: &str) -> &mut Self {
        let text = self.text();
        assert!(text.contains(words), "no {words:?} in\n{text}");
        self
    }

    /// All but the tab bar, so that a new page changes no other page's snapshots.
    pub fn page(&mut self) -> String {
        self.text().split_once('\n').unwrap_or_default().1.into()
    }

    pub fn text(&mut self) -> String {
        self.render().to_string()
    }

    pub fn symbols(&mut self) -> String {
        self.buffer().content.iter().map(|cell| cell.symbol()).collect()
    }

    pub fn buffer(&mut self) -> Buffer {
        self.render().buffer().clone()
    }

    fn render(&mut self) -> TestBackend {
        let backend = TestBackend::new(self.size.0, self.size.1);
        let mut terminal = ratatui::Terminal::new(backend).unwrap();
        terminal.draw(|frame| screen::draw(frame, &mut self.app)).unwrap();
        terminal.backend().clone()
    }
}
