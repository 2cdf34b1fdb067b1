//! What a page is made of, and what the frame tells it.

mod context;
mod mounted;
mod work;

use ratatui::Frame;
use ratatui::layout::{Position, Rect};
use tinore_link::{Mode, Target};
use tinore_maps::color::Depth;
use tinore_schemas::{BlockPos, Dimension, WorldSpec};

pub use self::context::{Answer, Call, Context, Effect, Outbox, Question};
pub use self::mounted::Mounted;
pub use self::work::{Address, Job, Poll, ReplyTo};
use crate::keys::Binding;
use crate::replica::Replica;
use crate::watch::Watch;

/// An error that a page returns is shown on the status line.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// A page with state `S`, of which each target has its own, and actions `A`.
pub struct Page<S: 'static, A: 'static> {
    pub tab: Tab,
    /// Joined to the frame's keys, for the input, the footer and the help.
    pub keys: &'static [Binding<S, A>],
    pub act: fn(&mut S, A, &mut Context<S>) -> Outcome,
    pub react: fn(&mut S, Cue, &mut Context<S>) -> Outcome,
    /// The state is mutable so that it can keep where things were drawn, for the mouse.
    pub draw: fn(&mut Frame, Rect, &mut S, &Scene),
}

#[derive(Clone, Copy)]
pub struct Tab {
    pub digit: char,
    pub title: &'static str,
    pub needs: Needs,
    pub moves: Moves,
}

/// Which movement keys a page takes, with the footer's word for them.
#[derive(Clone, Copy)]
pub enum Moves {
    None,
    /// Up and down, by a row, by a page or to an end.
    List(&'static str),
    /// A step in each of four directions.
    Plane(&'static str),
}

impl Moves {
    pub fn word(self) -> Option<&'static str> {
        match self {
            Self::None => None,
            Self::List(word) | Self::Plane(word) => Some(word),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Needs {
    /// It is drawn once the target has given a reading.
    Target,
    /// As `Target`, but also the one page of a dashboard that browses a seed.
    TargetOrSeed,
    SeveralTargets,
}

/// What happens to the page that is shown, other than its own keys.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    Shown,
    /// Its polls have been ended.
    Hidden,
    /// [`Scene::watch`] has changed. This does not come during a pause.
    Reading,
    /// The link is a new one, as after a restart or any change to a stopped world.
    Reconnected,
    /// [`Scene::area`] has changed.
    Resized,
    Move(Move),
    /// Places are on the screen, as the areas of drawing are.
    Click(Position),
    Drag(Position),
    /// [`Move::Up`] or [`Move::Down`].
    Wheel(Move, Position),
    /// Another page has sent the user here. It comes after `Shown`.
    GoTo(Dimension, BlockPos),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    Up,
    Down,
    Left,
    Right,
    PageUp,
    PageDown,
    Home,
    End,
}

/// All that a page may look at.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    /// The page's own target, as it was when the display was paused.
    pub watch: &'a Watch,
    pub fleet: &'a [Watch],
    /// The place of `watch` in `fleet`.
    pub index: usize,
    /// `None` while a seed is browsed.
    pub target: Option<&'a Target>,
    pub seed: Option<&'a WorldSpec>,
    pub replica: &'a Replica,
    /// `None` under `NO_COLOR`. Pages may use any colour: the frame picks the nearest there is.
    pub depth: Option<Depth>,
    /// Where the page is drawn.
    pub area: Rect,
}

impl Scene<'_> {
    pub fn spec(&self) -> Option<&WorldSpec> {
        self.watch.info.as_ref().map(|info| &info.spec).or(self.seed)
    }

    pub fn is_writable(&self) -> bool {
        self.target.is_some() && self.watch.mode != Mode::Backup
    }

    pub fn is_live(&self) -> bool {
        self.watch.info.is_some() && self.watch.mode == Mode::Live
    }
}
