//! Takes over the terminal, and gives it back on every way out, a panic in any thread included.

use std::io::{self, Stdout};
use std::mem::ManuallyDrop;
use std::panic;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::backend::CrosstermBackend;
use tinore_maps::color::Depth;

use crate::app::App;
use crate::output::Output;
use crate::screen;

static IS_ENTERED: AtomicBool = AtomicBool::new(false);

/// ratatui's own clean-up prints its failures, and so panics once the window has been closed. That
/// must not keep a server from saving, so it is never run.
pub struct Terminal(ManuallyDrop<ratatui::Terminal<CrosstermBackend<Output<Stdout>>>>);

impl Terminal {
    pub fn enter(depth: Option<Depth>) -> io::Result<Self> {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let report = panic::take_hook();
            panic::set_hook(Box::new(move |panic| {
                leave();
                report(panic);
            }));
        });
        let backend =
            CrosstermBackend::new(Output::new(io::stdout(), depth == Some(Depth::Sixteen)));
        let terminal = Self(ManuallyDrop::new(ratatui::Terminal::new(backend)?));
        IS_ENTERED.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen, terminal::Clear(terminal::ClearType::All))?;
        execute!(io::stdout(), EnableMouseCapture)?;
        // So that pasted text is not taken for keys. Older Windows consoles cannot.
        execute!(io::stdout(), EnableBracketedPaste).ok();
        Ok(terminal)
    }

    /// False after a panic in another thread.
    pub fn is_entered(&self) -> bool {
        IS_ENTERED.load(Ordering::SeqCst)
    }

    pub fn draw(&mut self, app: &mut App) -> io::Result<()> {
        // Holding the lock keeps a frame from landing on top of another thread's panic message.
        let _output = io::stdout().lock();
        if self.is_entered() {
            self.0.draw(|frame| screen::draw(frame, app))?;
        }
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        leave();
    }
}

fn leave() {
    if IS_ENTERED.swap(false, Ordering::SeqCst) {
        // These fail only if there is no terminal left to restore.
        execute!(io::stdout(), DisableBracketedPaste).ok();
        execute!(io::stdout(), DisableMouseCapture).ok();
        execute!(io::stdout(), LeaveAlternateScreen, cursor::Show).ok();
        terminal::disable_raw_mode().ok();
    }
}
