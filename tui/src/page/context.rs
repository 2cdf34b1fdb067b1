//! What a page can ask of the frame while it handles an action.

use std::any::Any;
use std::marker::PhantomData;

use tinore_link::Event;
use tinore_schemas::{BlockPos, Dimension};

use super::{Job, Line, Outcome, Poll, Scene};
use crate::watch::LogKind;
use crate::widgets::{Prompt, Table};

pub struct Context<'a, S> {
    pub scene: Scene<'a>,
    pub(super) wire: &'a mut Wire,
    state: PhantomData<fn(S)>,
}

/// Collects what a page asks for, which the frame does once the page has returned.
pub(crate) struct Wire {
    pub effects: Vec<Effect>,
    pub line: Line,
}

pub(crate) enum Effect {
    Say(String),
    Log(LogKind, String),
    Confirm(Question, Call),
    Ask(Prompt, Answer),
    Run(Job),
    Poll(Poll),
    Listen(Listener),
    StopPolls,
    ShowOnMap(Dimension, BlockPos),
    OpenTarget(usize),
}

pub(crate) struct Question {
    pub title: String,
    pub lines: Vec<String>,
    pub verb: &'static str,
}

/// Something to do later to a page's state.
pub(crate) type Call = Box<dyn FnOnce(&mut dyn Any, Scene, &mut Wire) -> Outcome + Send>;
pub(crate) type Answer = Box<dyn Fn(&mut dyn Any, &str, Scene, &mut Wire) -> Outcome>;

pub(crate) type Listener = Box<dyn Fn(Event) -> Call>;

pub(super) fn call<S: 'static>(
    then: impl FnOnce(&mut S, &mut Context<S>) -> Outcome + Send + 'static,
) -> Call {
    Box::new(|state, scene, wire| then(own(state), &mut Context::new(scene, wire)))
}

fn own<S: 'static>(state: &mut dyn Any) -> &mut S {
    state.downcast_mut().expect("a call goes back to the page that made it")
}

impl<'a, S: 'static> Context<'a, S> {
    pub(super) fn new(scene: Scene<'a>, wire: &'a mut Wire) -> Self {
        Self { scene, wire, state: PhantomData }
    }

    /// Puts a result on the status line.
    pub fn say(&mut self, text: impl Into<String>) {
        self.wire.effects.push(Effect::Say(text.into()));
    }

    /// Adds to the target's log as this dashboard shows it.
    pub fn log(&mut self, kind: LogKind, text: &str) {
        self.wire.effects.push(Effect::Log(kind, text.into()));
    }

    /// Asks before something is destroyed. `verb` says what `y` does.
    pub fn confirm(
        &mut self,
        title: impl Into<String>,
        lines: Vec<String>,
        verb: &'static str,
        then: impl FnOnce(&mut S, &mut Context<S>) -> Outcome + Send + 'static,
    ) {
        let question = Question { title: title.into(), lines, verb };
        self.wire.effects.push(Effect::Confirm(question, call(then)));
    }

    /// Asks for a line of text. If `then` fails, the prompt stays open and shows why.
    pub fn ask(
        &mut self,
        prompt: Prompt,
        then: impl Fn(&mut S, &str, &mut Context<S>) -> Outcome + 'static,
    ) {
        let answer: Answer = Box::new(move |state, text, scene, wire| {
            then(own(state), text, &mut Context::new(scene, wire))
        });
        self.wire.effects.push(Effect::Ask(prompt, answer));
    }

    /// Narrows a table to the rows that hold the words being typed.
    pub fn filter<R: 'static>(&mut self, state: &mut S, table: fn(&mut S) -> &mut Table<R>) {
        let prompt = Prompt::new("filter").starting_with(table(state).filter()).live();
        self.ask(prompt, move |state, text, _| {
            table(state).set_filter(text);
            Ok(())
        });
    }

    /// Has every event of the link handed over until the page is hidden, except during a pause.
    pub fn listen(&mut self, then: fn(&mut S, Event, &mut Context<S>) -> Outcome) {
        let listener = move |event| call(move |state, cx| then(state, event, cx));
        self.wire.effects.push(Effect::Listen(Box::new(listener)));
    }

    pub fn show_on_map(&mut self, dimension: Dimension, pos: BlockPos) {
        self.wire.effects.push(Effect::ShowOnMap(dimension, pos));
    }

    /// Goes to the overview of one of [`Scene::fleet`].
    pub fn open_target(&mut self, index: usize) {
        self.wire.effects.push(Effect::OpenTarget(index));
    }
}
