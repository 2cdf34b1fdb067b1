//! What the World page remembers.

use ratatui::layout::{self, Rect};
use tinore_core::terrain::{Builtin, Generator};
use tinore_maps::View;
use tinore_maps::text::Page;
use tinore_schemas::{BlockPos, Dimension, WorldSpec};

use super::editing::SharedEditor;
use super::painter::Painter;
use super::picker::Picker;
use super::position::Position;
use crate::page::{Context, Outcome, Scene};

#[derive(Default)]
pub struct State {
    /// `None` until the page is first shown, and for a generator that the toolkit does not have.
    pub map: Option<Map>,
    pub picker: Picker,
    /// How many changes have been read, until all have.
    pub reading: Option<u64>,
    /// Where the mouse went down, and what was there when it began to drag.
    pub drag: Option<(layout::Position, Option<[BlockPos; 2]>)>,
    /// A pixel that was clicked, until the painter has said which block it shows.
    pub pick: Option<[i32; 2]>,
    /// Where the names of the views were drawn.
    pub buttons: Vec<(Rect, View)>,
}

pub struct Map {
    pub spec: WorldSpec,
    pub spawn: BlockPos,
    pub position: Position,
    pub painter: Painter,
    pub editor: SharedEditor,
}

impl State {
    pub fn is_in(&self, views: &[View]) -> bool {
        self.map.as_ref().is_some_and(|map| views.contains(&map.position.view))
    }

    pub fn map(&mut self) -> Outcome<&mut Map> {
        Ok(self.map.as_mut().ok_or("this world has no map")?)
    }

    /// Shows another terrain, from its spawn point. The view and its zoom stay.
    pub fn open(&mut self, spec: WorldSpec, cx: &Context<Self>) -> Outcome {
        let terrain = Builtin::for_world(&spec)?;
        let spawn = cx.scene.watch.info.as_ref().map_or_else(|| terrain.spawn(), |info| info.spawn);
        if let Some(map) = &mut self.map {
            map.painter.set_terrain(terrain.clone());
            (map.spec, map.spawn, map.position.terrain) = (spec, spawn, terrain);
            let position = &mut map.position;
            let is_home = position.dimension == Dimension::Overworld;
            position
                .go_to(position.dimension, if is_home { spawn } else { position.surface(0, 0) });
        } else {
            let (post, replica) = (cx.post(), cx.scene.replica);
            let wake = move || _ = post.send(|_, _| Ok(()));
            let painter = Painter::start(terrain.clone(), replica.changes.clone(), wake);
            let (editor, position) =
                (SharedEditor::new(replica.clone()), Position::new(terrain, spawn));
            self.map = Some(Map { spec, spawn, position, painter, editor });
        }
        Ok(())
    }
}

/// The lines of the page: a seed's name, the views, the cursor's block, the map, and its legend.
pub fn lines(scene: &Scene) -> [Rect; 5] {
    use layout::Constraint::{Fill, Length};
    let seed = Length(scene.target.is_none().into());
    scene.area.layout(&layout::Layout::vertical([seed, Length(1), Length(1), Fill(1), Length(1)]))
}

impl Position {
    pub fn fit(&mut self, scene: &Scene) {
        let [.., area, _] = lines(scene);
        self.page = Page { columns: area.width.max(1).into(), lines: area.height.max(1).into() };
        self.is_colored = scene.depth.is_some();
        self.keep_cursor_in_sight();
    }
}
