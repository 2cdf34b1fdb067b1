//! A page together with its state, with their types hidden from the frame.

use std::any::Any;

use ratatui::Frame;
use ratatui::layout::Rect;

use super::{Context, Cue, Outbox, Outcome, Page, Scene, Tab};
use crate::keys::{Command, Row};

pub trait Mounted {
    fn tab(&self) -> Tab;
    /// The keys that apply now.
    fn keys(&self, scene: &Scene) -> Vec<Row>;
    fn act(&mut self, binding: usize, scene: Scene, outbox: &mut Outbox) -> Outcome;
    fn react(&mut self, cue: Cue, scene: Scene, outbox: &mut Outbox) -> Outcome;
    fn draw(&mut self, frame: &mut Frame, area: Rect, scene: &Scene);
    fn state(&mut self) -> &mut dyn Any;
    /// Every key, and whether it always applies.
    #[cfg(test)]
    fn all_keys(&self) -> Vec<(&'static str, bool)>;
}

impl<S: Default, A: Copy> Page<S, A> {
    pub fn mount(self) -> Box<dyn Mounted> {
        Box::new((self, S::default()))
    }
}

impl<S, A: Copy> Mounted for (Page<S, A>, S) {
    fn tab(&self) -> Tab {
        self.0.tab
    }

    fn keys(&self, scene: &Scene) -> Vec<Row> {
        let bindings = self.0.keys.iter().enumerate();
        let apply = bindings.filter(|(_, binding)| binding.applies(&self.1, scene));
        apply.map(|(index, binding)| binding.row(Command::Page(index))).collect()
    }

    fn act(&mut self, binding: usize, scene: Scene, outbox: &mut Outbox) -> Outcome {
        (self.0.act)(&mut self.1, self.0.keys[binding].action, &mut Context::new(scene, outbox))
    }

    fn react(&mut self, cue: Cue, scene: Scene, outbox: &mut Outbox) -> Outcome {
        (self.0.react)(&mut self.1, cue, &mut Context::new(scene, outbox))
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, scene: &Scene) {
        (self.0.draw)(frame, area, &mut self.1, scene);
    }

    fn state(&mut self) -> &mut dyn Any {
        &mut self.1
    }

    #[cfg(test)]
    fn all_keys(&self) -> Vec<(&'static str, bool)> {
        self.0.keys.iter().map(|binding| (binding.keys, binding.condition.is_none())).collect()
    }
}
