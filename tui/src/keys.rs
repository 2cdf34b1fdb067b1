//! The one table of keys, to which the page that is shown joins its own. It drives the input, the
//! footer and the help.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::app::{App, Dialog};
use crate::page::{Move, Moves, Scene};

/// A row of a page's keys.
pub struct Binding<S, A> {
    pub keys: &'static str,
    pub action: A,
    pub condition: Option<fn(&S, &Scene) -> bool>,
    label: &'static str,
    writes: bool,
    is_quiet: bool,
}

/// `keys` are names between spaces, such as `"x Delete Ctrl-d Shift-Up Space"`. The footer shows
/// the first.
pub const fn key<S, A>(keys: &'static str, label: &'static str, action: A) -> Binding<S, A> {
    Binding { keys, label, action, condition: None, writes: false, is_quiet: false }
}

impl<S, A: Copy> Binding<S, A> {
    pub const fn when(self, condition: fn(&S, &Scene) -> bool) -> Self {
        Self { condition: Some(condition), ..self }
    }

    /// It changes the world, so on a backup it leaves the footer, and only says why it cannot.
    pub const fn writes(self) -> Self {
        Self { writes: true, ..self }
    }

    /// In the help, but not in the footer.
    pub const fn quiet(self) -> Self {
        Self { is_quiet: true, ..self }
    }

    pub fn applies(&self, state: &S, scene: &Scene) -> bool {
        self.condition.is_none_or(|condition| condition(state, scene))
    }

    pub fn row(&self, command: Command) -> Row {
        let Self { keys, label, writes, is_quiet, .. } = *self;
        Row { keys, label, command, writes, is_quiet }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Quit,
    QuitAtOnce,
    Help,
    Pause,
    PageByDigit,
    TurnPage(isize),
    TurnTarget(isize),
    Move(Move),
    /// By its place among the page's bindings.
    Page(usize),
    Accept,
    Cancel,
    Complete(isize),
    Recall(isize),
}

/// A key that works now.
#[derive(Clone, Copy)]
pub struct Row {
    pub keys: &'static str,
    pub label: &'static str,
    pub command: Command,
    pub writes: bool,
    pub is_quiet: bool,
}

impl Row {
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.keys.split(' ')
    }

    const fn quiet(self) -> Self {
        Self { is_quiet: true, ..self }
    }
}

const fn row(keys: &'static str, label: &'static str, command: Command) -> Row {
    Row { keys, label, command, writes: false, is_quiet: false }
}

type Rows = [(Row, fn(&App) -> bool)];

const UP: Row = row("Up k", "up", Command::Move(Move::Up)).quiet();
const DOWN: Row = row("Down j", "down", Command::Move(Move::Down)).quiet();

const LIST: &[Row] = &[
    UP,
    DOWN,
    row("PageUp Ctrl-b", "a page up", Command::Move(Move::PageUp)).quiet(),
    row("PageDown Ctrl-f", "a page down", Command::Move(Move::PageDown)).quiet(),
    row("Home g", "to the start", Command::Move(Move::Home)).quiet(),
    row("End G", "to the end", Command::Move(Move::End)).quiet(),
];

const PLANE: &[Row] = &[
    UP,
    DOWN,
    row("Left h", "left", Command::Move(Move::Left)).quiet(),
    row("Right l", "right", Command::Move(Move::Right)).quiet(),
];

pub fn of_moves(moves: Moves) -> &'static [Row] {
    match moves {
        Moves::None => &[],
        Moves::List(_) => LIST,
        Moves::Plane(_) => PLANE,
    }
}

pub const FRAME: &Rows = &[
    (row("1 2 3 4 5 6 7 8 9", "go to a page", Command::PageByDigit).quiet(), App::has_tabs),
    (row("Tab", "next page", Command::TurnPage(1)).quiet(), App::has_tabs),
    (row("Shift-Tab", "previous page", Command::TurnPage(-1)).quiet(), App::has_tabs),
    (row("}", "next target", Command::TurnTarget(1)).quiet(), App::has_several_targets),
    (row("{", "previous target", Command::TurnTarget(-1)).quiet(), App::has_several_targets),
    (row("p", "pause", Command::Pause), |app| app.has_target() && !app.is_paused()),
    (row("p", "resume", Command::Pause), App::is_paused),
    (row("?", "help", Command::Help), |_| true),
    (row("q", "quit", Command::Quit), |app| app.serving.is_none()),
    (row("q", "stop server", Command::Quit), |app| app.serving.is_some()),
];

// Raw mode turns the interrupt into a key.
const INTERRUPT: &Rows = &[
    (row("Ctrl-c", "quit at once", Command::QuitAtOnce).quiet(), |app| app.serving.is_none()),
    (row("Ctrl-c", "save and stop at once", Command::QuitAtOnce).quiet(), |app| {
        app.serving.is_some()
    }),
];

/// Any other key edits the text. The interrupt leaves the line, as in a shell.
const PROMPT: [Row; 6] = [
    row("Enter", "accept", Command::Accept),
    row("Esc Ctrl-c", "cancel", Command::Cancel),
    row("Tab", "complete", Command::Complete(1)),
    row("Shift-Tab", "complete backwards", Command::Complete(-1)).quiet(),
    row("Up Ctrl-p", "history", Command::Recall(-1)),
    row("Down Ctrl-n", "later line", Command::Recall(1)).quiet(),
];

fn applying(rows: &'static Rows, app: &App) -> impl Iterator<Item = Row> {
    rows.iter().filter(|(_, applies)| applies(app)).map(|&(row, _)| row)
}

/// The keys of the page and the frame, whatever dialog is open over them.
pub fn of_page(app: &App) -> Vec<Row> {
    let mut rows = Vec::new();
    if app.is_page_ready() {
        rows = app.page().keys(&app.scene());
        rows.extend(of_moves(app.page().tab().moves));
    }
    rows.extend(applying(FRAME, app).chain(applying(INTERRUPT, app)));
    rows
}

/// The keys that work now.
pub fn available(app: &App) -> Vec<Row> {
    let own = match &app.dialog {
        None => return of_page(app),
        Some(Dialog::Prompt { prompt, .. }) => {
            let is_useful =
                |row: &Row| !matches!(row.command, Command::Complete(_)) || prompt.completes();
            return PROMPT.into_iter().filter(is_useful).collect();
        }
        Some(Dialog::Help) => vec![row("Esc ? q", "close", Command::Cancel)],
        Some(Dialog::Confirm { question, .. }) => {
            vec![row("y", question.verb, Command::Accept), row("n Esc", "cancel", Command::Cancel)]
        }
    };
    own.into_iter().chain(applying(INTERRUPT, app)).collect()
}

const NAMED: [(KeyCode, &str); 15] = [
    (KeyCode::Char(' '), "Space"),
    (KeyCode::Enter, "Enter"),
    (KeyCode::Esc, "Esc"),
    (KeyCode::Tab, "Tab"),
    (KeyCode::Backspace, "Backspace"),
    (KeyCode::Delete, "Delete"),
    (KeyCode::Insert, "Insert"),
    (KeyCode::Up, "Up"),
    (KeyCode::Down, "Down"),
    (KeyCode::Left, "Left"),
    (KeyCode::Right, "Right"),
    (KeyCode::PageUp, "PageUp"),
    (KeyCode::PageDown, "PageDown"),
    (KeyCode::Home, "Home"),
    (KeyCode::End, "End"),
];

/// As the tables write it.
pub fn name(key: KeyEvent) -> Option<String> {
    let has = |modifier| key.modifiers.contains(modifier);
    let (plain, is_shifted) = match key.code {
        KeyCode::BackTab => ("Tab".into(), true),
        KeyCode::Char(character) if character != ' ' => (character.to_string(), false),
        code => (NAMED.iter().find(|it| it.0 == code)?.1.into(), has(KeyModifiers::SHIFT)),
    };
    // Windows reports AltGr, which many keyboards need for `{`, as both.
    let held = match (has(KeyModifiers::CONTROL), has(KeyModifiers::ALT)) {
        (true, false) => "Ctrl-",
        (false, true) => "Alt-",
        _ => "",
    };
    Some(format!("{held}{}{plain}", if is_shifted { "Shift-" } else { "" }))
}

/// The key that has this name.
#[cfg(test)]
pub fn named(name: &str) -> KeyEvent {
    for (prefix, modifier) in [("Ctrl-", KeyModifiers::CONTROL), ("Shift-", KeyModifiers::SHIFT)] {
        if let Some(key) = name.strip_prefix(prefix).map(named) {
            return KeyEvent::new(key.code, key.modifiers | modifier);
        }
    }
    let code = NAMED.iter().find(|it| it.1 == name).map(|it| it.0);
    code.or(name.parse().ok().map(KeyCode::Char)).expect(name).into()
}
