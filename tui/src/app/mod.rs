//! The dashboard's state: which page of which target is shown, and what is open over it.

mod input;
mod model;

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::mpsc::{Sender, SyncSender};
use std::time::{Duration, Instant};

use ratatui::layout::Rect;
use tinore_link::{Mode, Progress, Target};

use self::model::Model;
use crate::feed::{Order, SILENCE};
use crate::page::{
    Address, Answer, Call, Cue, Effect, Mounted, Needs, Outbox, Outcome, Question, ReplyTo, Scene,
    Tab,
};
use crate::watch::Update;
use crate::widgets::Prompt;
use crate::{Message, Options, pages};

/// How long a result stays on the status line. An error stays until the next key.
const NOTE_TIME: Duration = Duration::from_secs(6);

pub enum Dialog {
    Help,
    /// With nobody to tell, a yes ends the dashboard.
    Confirm {
        question: Question,
        then: Option<(Address, Call)>,
    },
    Prompt {
        prompt: Prompt,
        address: Address,
        answer: Answer,
    },
}

/// What the status line says.
pub struct Note {
    pub text: String,
    pub is_error: bool,
    since: Instant,
}

/// Long work that has been asked for and has not ended.
pub struct Task {
    pub target: usize,
    pub label: String,
    pub progress: Option<Progress>,
    writes: bool,
}

pub struct App {
    pub model: Model,
    pub serving: Option<SocketAddr>,
    /// For each target.
    pub pages: Vec<Vec<Box<dyn Mounted>>>,
    pub at: Address,
    pub dialog: Option<Dialog>,
    pub note: Option<Note>,
    pub tasks: Vec<Task>,
    /// Where tabs and key hints were drawn, each with the key that a click on it stands for.
    pub buttons: Vec<(Rect, String)>,
    /// Set when the dashboard should close; an error says why.
    pub outcome: Option<Result<(), String>>,
    /// The page that has been told that it is shown.
    shown: Option<Address>,
    has_new_link: bool,
    /// When each target last gave a reading.
    heard: Vec<Instant>,
    /// What was typed at each prompt, by its label.
    histories: HashMap<String, Vec<String>>,
    feeds: Vec<Sender<Order>>,
    sender: SyncSender<Message>,
}

impl App {
    pub fn new(
        targets: Vec<Target>,
        options: &Options,
        sender: SyncSender<Message>,
        mut start_feed: impl FnMut(usize, &Target) -> Sender<Order>,
    ) -> Self {
        let feeds = targets.iter().enumerate().map(|(index, it)| start_feed(index, it)).collect();
        let model = Model::new(targets, options.seed.clone());
        let mut app = Self {
            pages: model.live.iter().map(|_| pages::all()).collect(),
            heard: vec![Instant::now(); model.live.len()],
            model,
            serving: options.serving,
            at: Address { target: 0, page: 0 },
            dialog: None,
            note: None,
            tasks: Vec::new(),
            buttons: Vec::new(),
            outcome: None,
            shown: None,
            has_new_link: false,
            histories: HashMap::new(),
            feeds,
            sender,
        };
        let first = app.find_page(|tab| tab.needs == Needs::SeveralTargets);
        app.at.page = first.or(app.find_page(|_| true)).unwrap_or(0);
        app
    }

    pub fn scene(&self) -> Scene<'_> {
        self.model.scene(self.at.target)
    }

    pub fn page(&self) -> &dyn Mounted {
        &*self.pages[self.at.target][self.at.page]
    }

    /// The pages that this dashboard has a use for, each with its place among all of them.
    pub fn tabs(&self) -> impl Iterator<Item = (usize, Tab)> {
        self.pages[0].iter().map(|page| page.tab()).enumerate().filter(|(_, tab)| match tab.needs {
            Needs::Target => self.has_target(),
            Needs::TargetOrSeed => true,
            Needs::SeveralTargets => self.has_several_targets(),
        })
    }

    fn find_page(&self, is_wanted: impl Fn(&Tab) -> bool) -> Option<usize> {
        self.tabs().find(|(_, tab)| is_wanted(tab)).map(|(page, _)| page)
    }

    pub fn has_tabs(&self) -> bool {
        self.tabs().count() > 1
    }

    pub fn has_target(&self) -> bool {
        !self.model.targets.is_empty()
    }

    pub fn has_several_targets(&self) -> bool {
        self.model.targets.len() > 1
    }

    pub fn is_paused(&self) -> bool {
        self.model.frozen.is_some()
    }

    pub fn is_page_ready(&self) -> bool {
        let has_content =
            self.scene().spec().is_some() || self.page().tab().needs == Needs::SeveralTargets;
        has_content && !self.model.area.is_empty()
    }

    pub fn handle(&mut self, message: Message) {
        let oldest = |target| self.tasks.iter().position(|task| task.target == target);
        match message {
            Message::Input(Ok(event)) => self.handle_input(event),
            Message::Input(Err(error)) => self.outcome = Some(Err(error.to_string())),
            Message::Update(target, update) => self.handle_update(target, update),
            Message::Call(address, call) => self.call(address, call),
            Message::Progress(target, progress) => {
                if let Some(index) = oldest(target) {
                    self.tasks[index].progress = Some(progress);
                }
            }
            Message::Finished(target) => drop(oldest(target).map(|it| self.tasks.remove(it))),
        }
        self.settle();
    }

    /// True if the screen has changed. Silence is judged here because a feed cannot while it waits
    /// for an answer.
    pub fn pass_time(&mut self, now: Instant) -> bool {
        let mut has_changed =
            self.note.take_if(|it| !it.is_error && now - it.since > NOTE_TIME).is_some();
        for (target, watch) in self.model.live.iter_mut().enumerate() {
            let is_fresh =
                watch.mode == Mode::Live && watch.info.is_some() && watch.fault.is_none();
            if is_fresh && now - self.heard[target] > SILENCE {
                watch.is_busy = self.tasks.iter().any(|task| task.target == target);
                watch.fault = Some(String::from(match watch.is_busy {
                    true => "readings wait for the work below",
                    false => "the server is not answering",
                }));
                has_changed = true;
            }
        }
        if has_changed && !self.is_paused() {
            self.cue(Cue::Reading);
        }
        has_changed
    }

    pub fn resize(&mut self, area: Rect) {
        if std::mem::replace(&mut self.model.area, area) != area {
            self.cue(Cue::Resized);
            self.settle();
        }
    }

    fn handle_update(&mut self, target: usize, update: Update) {
        // A mistyped target is better told on the command line than waited for.
        let has_nothing_to_show = self.serving.is_none()
            && !self.has_several_targets()
            && self.model.live[target].info.is_none();
        if has_nothing_to_show && let Update::Lost { reason, is_passing: false } = update {
            self.outcome = Some(Err(reason));
            return;
        }
        let is_own = target == self.at.target;
        let is_reading = matches!(update, Update::Reading { .. });
        if is_reading {
            self.heard[target] = Instant::now();
        }
        self.has_new_link |= is_own && matches!(update, Update::Connected(_));
        self.model.live[target].apply(update);
        if is_own && is_reading && std::mem::take(&mut self.has_new_link) {
            self.cue(Cue::Reconnected);
        }
        if !self.is_paused() && (is_own || self.page().tab().needs == Needs::SeveralTargets) {
            self.cue(Cue::Reading);
        }
    }

    /// Tells the pages which of them is shown.
    fn settle(&mut self) {
        let wanted = self.is_page_ready().then_some(self.at);
        if self.shown != wanted {
            self.cue(Cue::Hidden);
            if let Some(hidden) = std::mem::replace(&mut self.shown, wanted) {
                self.order(hidden.target, Order::StopPolls);
            }
            self.cue(Cue::Shown);
        }
    }

    fn cue(&mut self, cue: Cue) {
        if let Some(address) = self.shown {
            self.visit(address, |page, scene, outbox| page.react(cue, scene, outbox));
        }
    }

    fn call(&mut self, address: Address, call: Call) {
        self.visit(address, |page, scene, outbox| call(page.state(), scene, outbox));
    }

    /// Lets a page act, and does what it asked for. False if it failed.
    fn visit(
        &mut self,
        address: Address,
        visit: impl FnOnce(&mut dyn Mounted, Scene, &mut Outbox) -> Outcome,
    ) -> bool {
        let reply_to = ReplyTo { address, sender: self.sender.clone() };
        let mut outbox = Outbox { effects: Vec::new(), reply_to };
        let page = &mut *self.pages[address.target][address.page];
        let outcome = visit(page, self.model.scene(address.target), &mut outbox);
        outbox.effects.into_iter().for_each(|effect| self.apply(address, effect));
        outcome.map_err(|error| self.tell(error.to_string(), true)).is_ok()
    }

    fn apply(&mut self, address: Address, effect: Effect) {
        let target = address.target;
        match effect {
            Effect::Say(text) => self.tell(text, false),
            Effect::Log(kind, text) => {
                let fleets = self.model.frozen.iter_mut().chain([&mut self.model.live]);
                fleets.for_each(|fleet| fleet[target].note(kind, &text));
            }
            // A question that comes late must not take keys that were meant for something else.
            Effect::Confirm(..) | Effect::Ask(..)
                if self.dialog.is_some() || address != self.at =>
            {
                self.tell("Nothing was done, since you had moved on before it could ask", true);
            }
            Effect::Confirm(question, call) => {
                self.dialog = Some(Dialog::Confirm { question, then: Some((address, call)) });
            }
            Effect::Ask(prompt, answer) => {
                self.dialog = Some(Dialog::Prompt { prompt, address, answer });
            }
            Effect::Run(_) if !self.has_target() => self.tell(NO_WORLD, true),
            Effect::Run(job) => {
                let task = |label| Task { target, label, progress: None, writes: job.writes };
                self.tasks.extend(job.label.clone().map(task));
                self.order(target, Order::Run(job));
            }
            Effect::Poll(_) | Effect::StopPolls if self.shown != Some(address) => {}
            Effect::Poll(poll) => self.order(target, Order::Poll(poll)),
            Effect::StopPolls => self.order(target, Order::StopPolls),
            Effect::ShowOnMap(dimension, pos) => {
                if let Some(page) = self.find_page(|tab| tab.needs == Needs::TargetOrSeed) {
                    self.at = Address { target, page };
                    self.settle();
                    self.cue(Cue::GoTo(dimension, pos));
                }
            }
            Effect::OpenTarget(target) => self.at = Address { target, page: 0 },
        }
    }

    fn order(&self, target: usize, order: Order) {
        // A feed ends before the dashboard only by a panic, which ends the dashboard too.
        self.feeds.get(target).map(|feed| feed.send(order).ok());
    }

    fn tell(&mut self, text: impl Into<String>, is_error: bool) {
        self.note = Some(Note { text: text.into(), is_error, since: Instant::now() });
    }
}

const NO_WORLD: &str = "this is a seed, not a world; `tinore new` makes a world of it";
