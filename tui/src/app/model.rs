//! What is known of the targets and the terminal: all that pages may look at.

use ratatui::layout::Rect;
use tinore_link::Target;
use tinore_maps::color::Depth;
use tinore_schemas::WorldSpec;

use crate::page::Scene;
use crate::replica::Replica;
use crate::watch::Watch;

pub struct Model {
    pub targets: Vec<Target>,
    pub seed: Option<WorldSpec>,
    pub depth: Option<Depth>,
    /// Where pages are drawn; empty until the terminal has been large enough.
    pub area: Rect,
    /// One for each target, or one that stays empty while a seed is browsed.
    pub live: Vec<Watch>,
    /// What the screen shows while it is paused.
    pub frozen: Option<Vec<Watch>>,
    /// One for each of `live`.
    replicas: Vec<Replica>,
}

impl Model {
    pub fn new(targets: Vec<Target>, seed: Option<WorldSpec>) -> Self {
        let mut live: Vec<_> = targets.iter().map(|it| Watch::new(it.to_string())).collect();
        live.extend(targets.is_empty().then(|| Watch::new(String::new())));
        let replicas = live.iter().map(|_| Replica::default()).collect();
        Self {
            targets,
            seed,
            depth: Some(Depth::True),
            area: Rect::ZERO,
            live,
            frozen: None,
            replicas,
        }
    }

    pub fn scene(&self, index: usize) -> Scene<'_> {
        let fleet = self.frozen.as_ref().unwrap_or(&self.live);
        Scene {
            watch: &fleet[index],
            fleet,
            index,
            target: self.targets.get(index),
            seed: self.seed.as_ref(),
            replica: &self.replicas[index],
            depth: self.depth,
            area: self.area,
        }
    }
}
