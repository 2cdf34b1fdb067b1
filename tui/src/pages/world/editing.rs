//! The page's work on the link: following the world's changes, and editing one block at a time.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tinore_core::data::Block;
use tinore_link::editing::{Patch, UndoLog};
use tinore_link::{Client, LinkError};
use tinore_schemas::{BlockBox, BlockPos, BlockState, ContainerRecord, Dimension};

use crate::replica::{Replica, Standing};

/// How often the history is asked for new edits: three short requests.
const LOOK_EVERY: Duration = Duration::from_secs(1);
/// How long one turn at reading changes may keep the link from other work.
const TURN: Duration = Duration::from_millis(100);

/// What jobs on the link share. They run in order, so an undo always follows the edit before it.
#[derive(Clone)]
pub struct SharedEditor(Arc<Mutex<Editor>>);

pub struct Editor {
    replica: Replica,
    standing: Standing,
    next_look: Instant,
    undos: Vec<Edit>,
}

impl SharedEditor {
    pub fn new(replica: Replica) -> Self {
        let (standing, next_look) = (Standing { is_behind: true, progress: None }, Instant::now());
        Self(Arc::new(Mutex::new(Editor { replica, standing, next_look, undos: Vec::new() })))
    }

    /// Not for the drawing thread: it is held while the link is waited for.
    pub fn lock(&self) -> MutexGuard<'_, Editor> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Editor {
    /// Returns how many changes have been read, while the whole world is being read.
    pub fn follow(&mut self, client: &mut Client) -> Result<Option<u64>, LinkError> {
        let start = Instant::now();
        while (self.standing.is_behind || self.next_look <= start) && start.elapsed() < TURN {
            let Some(standing) = self.replica.step(client)? else { break };
            (self.standing, self.next_look) = (standing, start + LOOK_EVERY);
        }
        Ok(self.standing.progress)
    }

    /// Makes an edit, or with `None` takes the last one back. Returns `None` if there is none left.
    /// With `may_empty`, the user has agreed to lose what a container there holds.
    pub fn edit(
        &mut self,
        client: &mut Client,
        log: &UndoLog,
        wanted: Option<Edit>,
        may_empty: bool,
    ) -> Result<Option<(Edit, Attempt)>, LinkError> {
        let Some(edit) = wanted.or_else(|| self.undos.last().cloned()) else { return Ok(None) };
        let attempt = edit.make(client, log, may_empty)?;
        match (&attempt, edit.undoes) {
            (Attempt::Done { undo }, None) => self.undos.push(undo.clone()),
            (Attempt::WouldEmpty(_), _) | (_, None) => {}
            (_, Some(_)) => drop(self.undos.pop()),
        }
        if edit.contents.is_some() && matches!(attempt, Attempt::Done { .. }) {
            self.replica.hold().note_edit(vec![(edit.dimension, BlockBox::of_block(edit.pos))]);
        }
        // The edit stands even if the link drops now, and the next look will find it.
        self.next_look = Instant::now();
        self.follow(client).ok();
        Ok(Some((edit, attempt)))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub dimension: Dimension,
    pub pos: BlockPos,
    pub state: BlockState,
    /// What a container gets back when its removal is undone.
    contents: Option<ContainerRecord>,
    /// For an undo, the block that the edit left. If another is there now, it stays.
    pub undoes: Option<BlockState>,
}

/// What came of an edit.
#[derive(Debug, PartialEq, Eq)]
pub enum Attempt {
    Done {
        undo: Edit,
    },
    AlreadySo,
    /// This block has taken the place of the one that an undo was to remove.
    ChangedSince(BlockState),
    /// This container would lose its contents, so nothing was done.
    WouldEmpty(BlockState),
}

impl Edit {
    pub fn new(dimension: Dimension, pos: BlockPos, state: BlockState) -> Self {
        Self { dimension, pos, state, contents: None, undoes: None }
    }

    /// The edit goes into `log` too, so that `tinore changes undo` can take it back.
    fn make(
        &self,
        client: &mut Client,
        log: &UndoLog,
        may_empty: bool,
    ) -> Result<Attempt, LinkError> {
        let Self { dimension, pos, state, .. } = *self;
        let (area, (old, _)) = (BlockBox::of_block(pos), client.block(dimension, pos)?);
        if old == state {
            return Ok(Attempt::AlreadySo);
        } else if self.undoes.is_some_and(|left| Block::of(left) != Block::of(old)) {
            return Ok(Attempt::ChangedSince(old));
        }
        let held = client.containers(Some(dimension), Some(area))?.into_values().next();
        let lost = held.filter(|_| Block::of(old) != Block::of(state));
        if lost.is_some() && !may_empty {
            return Ok(Attempt::WouldEmpty(old));
        }
        if let Some(contents) = self.contents.clone() {
            let mut patch = Patch::default();
            patch.changes.set(dimension, pos, Some(state));
            patch.containers.insert((dimension, pos), contents);
            client.apply(log, patch)?;
        } else {
            client.fill_undoably(log, dimension, area, state)?;
        }
        let undo = Self { contents: lost, undoes: Some(state), ..Self::new(dimension, pos, old) };
        Ok(Attempt::Done { undo })
    }
}
