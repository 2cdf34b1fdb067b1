//! Work that a page has done off the drawing thread. Results come back as calls on its state.

use std::marker::PhantomData;
use std::sync::mpsc::SyncSender;
use std::time::Duration;

use tinore_link::{Client, LinkError};

use super::context::call;
use super::{Context, Effect, Outcome};
use crate::Message;

#[derive(Clone, Copy, PartialEq)]
pub struct Address {
    pub target: usize,
    pub page: usize,
}

/// The way back to one page from any thread.
#[derive(Clone)]
pub struct ReplyTo {
    pub address: Address,
    pub sender: SyncSender<Message>,
}

impl ReplyTo {
    /// False once the dashboard has closed.
    fn send<S: 'static>(
        &self,
        then: impl FnOnce(&mut S, &mut Context<S>) -> Outcome + Send + 'static,
    ) -> bool {
        self.sender.send(Message::Call(self.address, call(then))).is_ok()
    }
}

/// Lets another thread reach a page's state. It must not be used on the drawing thread.
pub struct Post<S>(ReplyTo, PhantomData<fn(S)>);

impl<S: 'static> Post<S> {
    /// False once the dashboard has closed.
    pub fn send(
        &self,
        then: impl FnOnce(&mut S, &mut Context<S>) -> Outcome + Send + 'static,
    ) -> bool {
        self.0.send(then)
    }
}

pub struct Job {
    pub writes: bool,
    /// Long work has a name, which stands beside its progress bar.
    pub label: Option<String>,
    /// It is given a link, or why there is none.
    pub run: Box<Worker>,
}

type Worker = dyn FnOnce(Outcome<&mut Client>) + Send;

pub struct Poll {
    pub every: Duration,
    pub run: Box<Reader>,
}

type Reader = dyn FnMut(&mut Client) -> Result<(), LinkError> + Send;

impl<S: 'static> Context<'_, S> {
    /// Asks the target something short, on the link that brings the readings. Short jobs are
    /// done in the order in which they were asked for.
    pub fn read<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut Client) -> Outcome<T> + Send + 'static,
        then: impl FnOnce(&mut S, Outcome<T>, &mut Context<S>) -> Outcome + Send + 'static,
    ) {
        self.run(false, None, work, then);
    }

    /// As [`Self::read`], for a change. A stopped world is held only while `work` runs.
    pub fn write<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut Client) -> Outcome<T> + Send + 'static,
        then: impl FnOnce(&mut S, Outcome<T>, &mut Context<S>) -> Outcome + Send + 'static,
    ) {
        self.run(true, None, work, then);
    }

    /// As [`Self::read`], with a progress bar, and on a second link if the target has one to give.
    pub fn long_read<T: Send + 'static>(
        &mut self,
        label: impl Into<String>,
        work: impl FnOnce(&mut Client) -> Outcome<T> + Send + 'static,
        then: impl FnOnce(&mut S, Outcome<T>, &mut Context<S>) -> Outcome + Send + 'static,
    ) {
        self.run(false, Some(label.into()), work, then);
    }

    pub fn long_write<T: Send + 'static>(
        &mut self,
        label: impl Into<String>,
        work: impl FnOnce(&mut Client) -> Outcome<T> + Send + 'static,
        then: impl FnOnce(&mut S, Outcome<T>, &mut Context<S>) -> Outcome + Send + 'static,
    ) {
        self.run(true, Some(label.into()), work, then);
    }

    fn run<T: Send + 'static>(
        &mut self,
        writes: bool,
        label: Option<String>,
        work: impl FnOnce(&mut Client) -> Outcome<T> + Send + 'static,
        then: impl FnOnce(&mut S, Outcome<T>, &mut Context<S>) -> Outcome + Send + 'static,
    ) {
        let reply_to = self.outbox.reply_to.clone();
        let run = Box::new(move |client: Outcome<&mut Client>| {
            let result = client.and_then(work);
            reply_to.send(move |state, cx| then(state, result, cx));
        });
        self.outbox.effects.push(Effect::Run(Job { writes, label, run }));
    }

    /// Takes a reading at once, and then again and again until the page is hidden. It rests during
    /// a pause and while the link is down. `None` is no news, and costs no frame.
    pub fn poll<T: Send + 'static>(
        &mut self,
        every: Duration,
        mut read: impl FnMut(&mut Client) -> Result<Option<T>, LinkError> + Send + 'static,
        then: fn(&mut S, T, &mut Context<S>) -> Outcome,
    ) {
        let reply_to = self.outbox.reply_to.clone();
        let run = Box::new(move |client: &mut Client| {
            match read(client) {
                Ok(None) => return Ok(()),
                Ok(Some(news)) => reply_to.send(move |state, cx| then(state, news, cx)),
                Err(error @ LinkError::Refused(_)) => reply_to.send::<S>(|_, _| Err(error.into())),
                Err(error) => return Err(error),
            };
            Ok(())
        });
        self.outbox.effects.push(Effect::Poll(Poll { every, run }));
    }

    pub fn stop_polls(&mut self) {
        self.outbox.effects.push(Effect::StopPolls);
    }

    pub fn post(&self) -> Post<S> {
        Post(self.outbox.reply_to.clone(), PhantomData)
    }
}
