//! What a page can ask of the frame while it handles an action.

use std::any::Any;
use std::marker::PhantomData;

use tinore_schemas::{BlockPos, Dimension};

use super::{Job, Outcome, Poll, ReplyTo, Scene};
use crate::watch::LogKind;
use crate::widgets::Prompt;

pub struct Context<'a, S> {
    pub scene: Scene<'a>,
    pub(super) outbox: &'a mut Outbox,
    state: PhantomData<fn(S)>,
}

/// Collects what a page asks for, which the frame does once the page has returned.
pub struct Outbox {
    pub effects: Vec<Effect>,
    pub reply_to: ReplyTo,
}

pub enum Effect {
    Say(String),
    Log(LogKind, String),
    Confirm(Question, Call),
    Ask(Prompt, Answer),
    Run(Job),
    Poll(Poll),
    StopPolls,
    ShowOnMap(Dimension, BlockPos),
    OpenTarget(usize),
}

pub struct Question {
    pub title: String,
    pub lines: Vec<String>,
    pub verb: &'static str,
}

/// Something to do later to a page's state.
pub type Call = Box<dyn FnOnce(&mut dyn Any, Scene, &mut Outbox) -> Outcome + Send>;
pub type Answer = Box<dyn Fn(&mut dyn Any, &str, Scene, &mut Outbox) -> Outcome>;

pub(super) fn call<S: 'static>(
    then: impl FnOnce(&mut S, &mut Context<S>) -> Outcome + Send + 'static,
) -> Call {
    Box::new(|state, scene, outbox| then(own(state), &mut Context::new(scene, outbox)))
}

fn own<S: 'static>(state: &mut dyn Any) -> &mut S {
    state.downcast_mut().expect("a call goes back to the page that made it")
}

impl<'a, S: 'static> Context<'a, S> {
    pub(super) fn new(scene: Scene<'a>, outbox: &'a mut Outbox) -> Self {
        Self { scene, outbox, state: PhantomData }
    }

    /// Puts a result on the status line.
    pub fn say(&mut self, text: impl Into<String>) {
        self.outbox.effects.push(Effect::Say(text.into()));
    }

    /// Adds to the target's log as this dashboard shows it.
    pub fn log(&mut self, kind: LogKind, text: &str) {
        self.outbox.effects.push(Effect::Log(kind, text.into()));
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
        self.outbox.effects.push(Effect::Confirm(question, call(then)));
    }

    /// Asks for a line of text. If `then` fails, the prompt stays open and shows why.
    pub fn ask(
        &mut self,
        prompt: Prompt,
        then: impl Fn(&mut S, &str, &mut Context<S>) -> Outcome + 'static,
    ) {
        let answer: Answer = Box::new(move |state, text, scene, outbox| {
            then(own(state), text, &mut Context::new(scene, outbox))
        });
        self.outbox.effects.push(Effect::Ask(prompt, answer));
    }

    pub fn show_on_map(&mut self, dimension: Dimension, pos: BlockPos) {
        self.outbox.effects.push(Effect::ShowOnMap(dimension, pos));
    }

    /// Goes to the overview of one of [`Scene::fleet`].
    pub fn open_target(&mut self, index: usize) {
        self.outbox.effects.push(Effect::OpenTarget(index));
    }
}
