//! The terminal dashboard. Threads feed it keys, readings and the results of work; it redraws only
//! when one arrives. `pages` has what is shown, and `page` what a page is built from.

mod app;
mod commands;
mod feed;
mod format;
mod health;
mod history;
mod keys;
mod output;
mod page;
mod pages;
mod replica;
mod screen;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod watch;
mod widgets;

use std::io::IsTerminal;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{io, thread};

use crossterm::event::{self, Event, MouseEventKind};
use tinore_link::{Progress, Target};
use tinore_schemas::WorldSpec;

use crate::app::App;
use crate::page::{Address, Call};
use crate::terminal::Terminal;
pub use crate::theme::{terminal_depth, wanted_depth};
use crate::watch::Update;

/// How often the stop flag is looked at while nothing happens.
const STOP_CHECK: Duration = Duration::from_millis(200);
/// How long a frame that no key asked for waits for more news.
const FRAME_TIME: Duration = Duration::from_millis(25);
/// Between two frames of the follow view. Their cost grows with the screen, so this bounds the load.
const REST_A_CELL: Duration = Duration::from_micros(20);
/// Messages that may wait for a slow terminal before the feeds have to.
const QUEUE: usize = 256;

#[derive(Clone, Default)]
pub struct Options {
    /// The game's address, if this process is the server and quitting will stop it.
    pub serving: Option<SocketAddr>,
    /// Set this to close the dashboard from another thread or a signal handler.
    pub stop: Arc<AtomicBool>,
    /// The terrain to browse when there is no target.
    pub seed: Option<WorldSpec>,
}

/// The numbers are places in the list of targets.
enum Message {
    Input(io::Result<Event>),
    Update(usize, Update),
    Call(Address, Call),
    /// Of the target's oldest long job.
    Progress(usize, Progress),
    Finished(usize),
}

/// Shows the dashboard until the user quits or closes the terminal, or `options.stop` is set.
pub fn run(targets: Vec<Target>, options: Options) -> io::Result<()> {
    // A terminal that has hung up no longer counts as one.
    show(targets, options)
        .or_else(|error| if io::stdout().is_terminal() { Err(error) } else { Ok(()) })
}

fn show(targets: Vec<Target>, options: Options) -> io::Result<()> {
    if targets.is_empty() && options.seed.is_none() {
        return Err(io::Error::other("the dashboard needs a target or a seed"));
    }
    let (sender, messages) = mpsc::sync_channel(QUEUE);
    let start = |index, target: &Target| feed::start(target.clone(), index, sender.clone());
    let mut app = App::new(targets, &options, sender.clone(), start);
    app.model.depth = wanted_depth();

    let mut terminal = Terminal::enter(app.model.depth)?;
    thread::spawn(move || {
        let is_hover = |event: &Event| {
            event.as_mouse_event().is_some_and(|mouse| mouse.kind == MouseEventKind::Moved)
        };
        let mut inputs =
            std::iter::repeat_with(event::read).filter(|input| !input.as_ref().is_ok_and(is_hover));
        inputs.all(|input| sender.send(Message::Input(input)).is_ok());
    });

    let (mut due, mut rested) = (Some(Instant::now()), Instant::now());
    while !options.stop.load(Ordering::Relaxed) && terminal.is_entered() {
        let now = Instant::now();
        if due.take_if(|due| *due <= now).is_some() | app.pass_time(now) {
            terminal.draw(&mut app)?;
            rested = now + REST_A_CELL * app.model.area.area();
        }
        let wait = due.map_or(STOP_CHECK, |due| due - Instant::now());
        let Ok(first) = messages.recv_timeout(wait) else { continue };
        for message in std::iter::once(first).chain(messages.try_iter().take(QUEUE)) {
            let wanted = match message {
                Message::Input(_) | Message::Call(..) => Instant::now(),
                Message::Update(_, Update::Event(tinore_link::Event::View(_))) => rested,
                // A reading comes as several messages, which then share a frame.
                _ => Instant::now() + FRAME_TIME,
            };
            due = Some(due.map_or(wanted, |due| due.min(wanted)));
            app.handle(message);
            if let Some(outcome) = app.outcome.take() {
                return outcome.map_err(io::Error::other);
            }
        }
    }
    Ok(())
}
