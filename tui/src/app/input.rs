//! What keys and the mouse do.

use crossterm::event::{Event, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;
use tinore_link::LinkError;

use super::{App, Dialog, NO_WORLD};
use crate::feed::Order;
use crate::format;
use crate::keys::{self, Command};
use crate::page::{Cue, Move, Question};

impl App {
    pub(super) fn handle_input(&mut self, event: Event) {
        if let Event::Mouse(mouse) = event {
            return self.handle_mouse(mouse);
        }
        let name = event.as_key_press_event().and_then(keys::name);
        if !name.is_some_and(|name| self.press(&name))
            && let Some(Dialog::Prompt { prompt, .. }) = &mut self.dialog
            && prompt.edit(&event)
        {
            self.answer_live();
        }
    }

    fn handle_mouse(&mut self, mouse: MouseEvent) {
        let at = Position::new(mouse.column, mouse.row);
        let cue = match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => Cue::Click(at),
            MouseEventKind::Drag(MouseButton::Left) => Cue::Drag(at),
            MouseEventKind::ScrollUp => Cue::Wheel(Move::Up, at),
            MouseEventKind::ScrollDown => Cue::Wheel(Move::Down, at),
            _ => return,
        };
        let button = self.buttons.iter().find(|(area, _)| area.contains(at));
        match (cue, &self.dialog) {
            (Cue::Click(_), _) if let Some((_, key)) = button => _ = self.press(&key.clone()),
            (Cue::Wheel(..), Some(Dialog::Prompt { .. })) => self.cue(cue),
            (_, None) if self.model.area.contains(at) => self.cue(cue),
            _ => {}
        }
    }

    /// False if the key has no meaning now.
    fn press(&mut self, name: &str) -> bool {
        self.note = None;
        let rows = keys::available(self);
        let Some(row) = rows.iter().find(|row| row.names().any(|it| it == name)) else {
            return false;
        };
        match row.writes && !self.scene().is_writable() {
            true if self.has_target() => self.tell(LinkError::ReadOnly.to_string(), true),
            true => self.tell(NO_WORLD, true),
            false => self.perform(row.command, name),
        }
        true
    }

    fn perform(&mut self, command: Command, key: &str) {
        let turn = |from: usize, by, count: usize| (from + count).saturating_add_signed(by) % count;
        match command {
            Command::Quit => match self.last_question() {
                Some(question) => self.dialog = Some(Dialog::Confirm { question, then: None }),
                None => self.outcome = Some(Ok(())),
            },
            Command::QuitAtOnce => self.outcome = Some(Ok(())),
            Command::Help => self.dialog = Some(Dialog::Help),
            Command::Pause => {
                self.model.frozen = (!self.is_paused()).then(|| self.model.live.clone());
                (0..self.feeds.len()).for_each(|it| self.order(it, Order::Pause(self.is_paused())));
                self.cue(Cue::Reading);
            }
            Command::PageByDigit => {
                let page = self.find_page(|tab| key.starts_with(tab.digit));
                self.at.page = page.unwrap_or(self.at.page);
            }
            Command::TurnPage(by) => {
                let pages: Vec<_> = self.tabs().map(|(page, _)| page).collect();
                let from = pages.iter().position(|&page| page == self.at.page).unwrap_or(0);
                self.at.page = pages[turn(from, by, pages.len())];
            }
            Command::TurnTarget(by) => self.at.target = turn(self.at.target, by, self.pages.len()),
            Command::Move(step) => self.cue(Cue::Move(step)),
            Command::Page(binding) => {
                self.visit(self.at, |page, scene, outbox| page.act(binding, scene, outbox));
            }
            Command::Accept => self.accept(),
            Command::Cancel | Command::Complete(_) | Command::Recall(_) => {
                if let Some(Dialog::Prompt { prompt, .. }) = &mut self.dialog {
                    let history = self.histories.entry(prompt.label().into()).or_default();
                    match command {
                        Command::Complete(by) => prompt.complete(by),
                        Command::Recall(by) => prompt.recall(history, by),
                        _ => prompt.clear(),
                    }
                    self.answer_live();
                }
                self.dialog.take_if(|_| command == Command::Cancel);
            }
        }
    }

    fn accept(&mut self) {
        match self.dialog.take() {
            Some(Dialog::Confirm { then: Some((address, call)), .. }) => self.call(address, call),
            Some(Dialog::Confirm { then: None, .. }) => self.outcome = Some(Ok(())),
            Some(Dialog::Prompt { mut prompt, address, answer }) => {
                let text = prompt.text().trim();
                let is_taken = self.visit(address, |page, scene, outbox| {
                    answer(page.state(), text, scene, outbox)
                });
                if is_taken {
                    prompt.remember(self.histories.entry(prompt.label().into()).or_default());
                    prompt.clear();
                }
                if (!is_taken || prompt.stays()) && self.dialog.is_none() {
                    self.dialog = Some(Dialog::Prompt { prompt, address, answer });
                }
            }
            Some(Dialog::Help) | None => {}
        }
    }

    fn answer_live(&mut self) {
        let dialog = self.dialog.take();
        if let Some(Dialog::Prompt { prompt, address, answer }) = &dialog
            && prompt.is_live()
        {
            let text = prompt.text().trim();
            self.visit(*address, |page, scene, outbox| answer(page.state(), text, scene, outbox));
        }
        self.dialog = dialog;
    }

    /// What to ask before quitting, if that would end more than the dashboard.
    fn last_question(&self) -> Option<Question> {
        let unfinished = self.tasks.iter().filter(|task| task.writes);
        let mut lines: Vec<_> = unfinished
            .map(|task| format!("{}: not finished. It is done wholly or not at all.", task.label))
            .collect();
        if self.serving.is_none() {
            let question = Question { title: "Quit now?".into(), lines, verb: "quit" };
            return (!question.lines.is_empty()).then_some(question);
        }
        lines.push("Quitting saves the world and stops the server.".into());
        lines.push(match self.model.live[0].status.players.online {
            0 => "Nobody is online.".into(),
            online => format!("{} will be disconnected.", format::count(online, "player")),
        });
        Some(Question { title: "Stop the server?".into(), lines, verb: "stop the server" })
    }
}
