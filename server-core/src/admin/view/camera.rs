//! One view's round: aim at the player, read what is stale, fill, and send what differs.

use tinore_schemas::admin::{
    Figure, Refusal, ViewBase, ViewCell, ViewMode, ViewRequest, ViewWindow, pack_cells, packed_len,
};
use tinore_schemas::{BlockPos, Dimension, PlayerName};

use super::{Spot, grid, sampling};
use crate::feed::{Cursor, Overrun};
use crate::game::{Game, Happening, Player};
use crate::terrain::Canvas;
use crate::{Instant, Platform};

pub(crate) struct Camera {
    /// The place of its admin.
    pub(super) admin: usize,
    pub(super) last_look: Instant,
    name: PlayerName,
    window: ViewWindow,
    /// The window that the toolkit has.
    sent: Option<ViewWindow>,
    happenings: Cursor,
    era: u32,
    stage: Stage,
}

#[derive(Clone, Copy)]
enum Stage {
    Resting,
    Reading { must_fill: bool },
    Filling,
    Sending { base: ViewBase, is_whole: bool, from: usize },
}

pub(super) enum Shot {
    Nothing,
    /// Its cells are the first `len` bytes of the room.
    Part {
        base: ViewBase,
        len: usize,
        ends_frame: bool,
    },
    Offline,
}

impl Camera {
    pub(super) fn new<P: Platform>(
        admin: usize,
        ViewRequest { name, mode, width, height }: ViewRequest,
        most_cells: usize,
        game: &Game<P>,
    ) -> Result<Self, Refusal> {
        let player = followed(game, &name).ok_or(Refusal::NotOnline)?;
        let (dimension, centre) = (player.record.dimension, player.record.pos.block());
        let mut window = ViewWindow { mode, width, height, dimension, centre, facing: 0 };
        while window.cell_count() > most_cells {
            // The side that has kept more of its length gives way, which keeps the shape.
            let kept = |now: u8, other: u8| u16::from(now) * u16::from(other);
            match kept(window.width, height) > kept(window.height, width) {
                true => window.width -= 1,
                false => window.height -= 1,
            }
        }
        if window.cell_count() == 0 {
            return Err(Refusal::Malformed);
        }
        let (happenings, era, last_look) = (game.happenings.head(), game.era, game.now);
        Ok(Self {
            admin,
            last_look,
            name,
            window,
            sent: None,
            happenings,
            era,
            stage: Stage::Resting,
        })
    }

    pub(super) fn is_resting(&self) -> bool {
        matches!(self.stage, Stage::Resting)
    }

    /// Reads at most a chunk, sweeps the window a few times, and writes at most one part.
    pub(super) fn step<P: Platform>(
        &mut self,
        spots: &mut [Spot],
        game: &mut Game<P>,
        canvas: &mut Canvas,
        room: &mut [u8],
    ) -> Shot {
        let spots = &mut spots[..self.window.cell_count()];
        self.last_look = game.now;
        if self.is_resting() {
            let Some(player) = followed(game, &self.name) else { return Shot::Offline };
            self.aim(player, spots);
            self.note_edits(game, spots);
            self.stage = Stage::Reading { must_fill: false };
        }
        if let Stage::Reading { must_fill } = &mut self.stage {
            // Every move brings stale cells too.
            if sampling::read_some::<P>(&self.window, spots, &mut game.world, canvas) {
                *must_fill = self.window.mode == ViewMode::Sight;
                return Shot::Nothing;
            } else if *must_fill {
                grid::begin_fill(&self.window, spots);
                self.stage = Stage::Filling;
            } else {
                self.develop(game, spots);
            }
        }
        if matches!(self.stage, Stage::Filling) && !grid::spread_fill(&self.window, spots) {
            self.develop(game, spots);
        }
        let Stage::Sending { base, is_whole, from } = self.stage else { return Shot::Nothing };
        let (len, rest) = pack_cells(wanted(spots, is_whole), from..spots.len(), room);
        self.stage = match rest {
            Some(from) => Stage::Sending { base: ViewBase::Rest, is_whole, from },
            None => {
                spots.iter_mut().for_each(Spot::mark_sent);
                Stage::Resting
            }
        };
        Shot::Part { base, len, ends_frame: rest.is_none() }
    }

    fn aim(&mut self, player: &Player, spots: &mut [Spot]) {
        let (before, record) = (self.window, &player.record);
        let mut centre = record.pos.block();
        // Or each jump would be a look over the walls.
        if !player.on_ground && centre.y == before.centre.y + 1 {
            centre.y = before.centre.y;
        }
        let (dimension, facing) = (record.dimension, record.rotation.octant());
        self.window = ViewWindow { dimension, centre, facing, ..before };
        if self.step_from_sent().is_none() {
            return spots.fill(Spot::NEW);
        }
        before.shift(spots, centre.x - before.centre.x, centre.z - before.centre.z, Spot::NEW);
        if sampling::layers(&before) != sampling::layers(&self.window) {
            spots.iter_mut().for_each(Spot::make_stale);
        }
    }

    fn note_edits<P: Platform>(&mut self, game: &Game<P>, spots: &mut [Spot]) {
        let (window, layers) = (self.window, sampling::layers(&self.window));
        // A restore tells of no blocks.
        while self.era == game.era {
            match game.happenings.peek(self.happenings) {
                Ok(None) => return,
                Ok(Some(Happening::Block { dimension, pos, .. })) if layers.contains(&pos.y) => {
                    if let Some(index) = self.index_of(dimension, pos) {
                        spots[index].make_stale();
                    }
                }
                Ok(Some(Happening::Chunk(chunk))) => {
                    sampling::cells_of(window, chunk).for_each(|(_, at)| spots[at].make_stale());
                }
                Ok(Some(_)) => {}
                Err(Overrun) => break,
            }
            self.happenings.advance(1);
        }
        (self.era, self.happenings) = (game.era, game.happenings.head());
        spots.iter_mut().for_each(Spot::make_stale);
    }

    fn index_of(&self, dimension: Dimension, pos: BlockPos) -> Option<usize> {
        self.window.index_of(pos.x, pos.z).filter(|_| dimension == self.window.dimension)
    }

    /// Finishes the frame, and picks the shorter way to send it, if it differs from the last.
    fn develop<P: Platform>(&mut self, game: &Game<P>, spots: &mut [Spot]) {
        self.place_figures(game, spots);
        spots.iter_mut().for_each(|spot| spot.settle(self.window.mode == ViewMode::Sight));
        if self.sent == Some(self.window) && !spots.iter().any(|spot| spot.is_changed()) {
            self.stage = Stage::Resting;
            return;
        }
        let whole = ViewBase::Whole(self.window);
        let len = |base: &ViewBase| {
            let head = postcard::to_slice(base, &mut [0; 32]).map_or(0, |bytes| bytes.len());
            head + packed_len(wanted(spots, *base == whole), spots.len())
        };
        let base = self.step_from_sent().filter(|step| len(step) <= len(&whole)).unwrap_or(whole);
        self.stage = Stage::Sending { base, is_whole: base == whole, from: 0 };
        self.sent = Some(self.window);
    }

    fn place_figures<P: Platform>(&self, game: &Game<P>, spots: &mut [Spot]) {
        let others = game.players().map(|(_, it)| &it.record).filter(|it| it.name != self.name);
        let players = others.map(|it| (Figure::Player, it.dimension, it.pos.block()));
        let mobs = game.living_mobs().map(|it| (Figure::Mob(it.kind()), it.dimension(), it.feet()));
        for (figure, dimension, feet) in players.chain(mobs) {
            let Some(spot) = self.index_of(dimension, feet).map(|index| &mut spots[index]) else {
                continue;
            };
            let is_level = feet.y.abs_diff(self.window.centre.y) <= 1;
            if self.window.mode == ViewMode::Above || is_level && spot.is_open() {
                spot.place(figure);
            }
        }
    }

    /// `None` if only a whole frame can lead from the toolkit's window to this one.
    fn step_from_sent(&self) -> Option<ViewBase> {
        let from = self.sent.filter(|sent| sent.dimension == self.window.dimension)?.centre;
        let ViewWindow { centre: to, facing, .. } = self.window;
        let [dx, dy, dz] = [to.x - from.x, to.y - from.y, to.z - from.z].map(i8::try_from);
        Some(ViewBase::Step { dx: dx.ok()?, dy: dy.ok()?, dz: dz.ok()?, facing })
    }
}

fn followed<'a, P: Platform>(game: &'a Game<P>, name: &PlayerName) -> Option<&'a Player> {
    game.player(game.find_player(name)?)
}

fn wanted(spots: &[Spot], is_whole: bool) -> impl Fn(usize) -> Option<ViewCell> {
    move |index| match is_whole {
        true => Some(spots[index].cell()).filter(|&cell| cell != ViewCell::HIDDEN),
        false => spots[index].is_changed().then(|| spots[index].cell()),
    }
}
