//! A world in pieces, as it is backed up and sent over the admin link.

use core::convert::Infallible;

use postcard::{DeserializerError, UnexpectedEnd};
use postcard_schema::Schema;
use serde::{Deserialize, Serialize};

use crate::changes::as_bytes;
use crate::{
    AccessRecord, BlockPos, BlockState, ChunkKey, ContainerRecord, Dimension, GroundPage,
    PackedChanges, PlayerRecord, WorldSpec, WorldState,
};

/// A piece of a world. A whole world is its `Spec`, its `State`, its `Changes` in ascending
/// order, its containers, its items on the ground, its listed names and its players.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub enum WorldPart<'a> {
    Spec(WorldSpec),
    State(WorldState),
    /// A chunk with many changes takes several of these.
    Changes {
        chunk: ChunkKey,
        #[serde(borrow)]
        changes: PackedChanges<'a>,
    },
    Container(ContainerRecord),
    Player(PlayerRecord),
    /// A block that changed while the world was being read; `None` is generated terrain.
    Edit {
        dimension: Dimension,
        pos: BlockPos,
        change: Option<BlockState>,
    },
    Ground(GroundPage),
    Access(AccessRecord),
}

/// [`WorldPart`]s in postcard, end to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Schema)]
pub struct WorldParts<'a>(
    #[serde(serialize_with = "as_bytes")]
    #[postcard(schema = _)]
    pub &'a [u8],
);

impl<'a> WorldParts<'a> {
    /// Ends after an error.
    pub fn iter(
        self,
    ) -> impl Iterator<Item = Result<WorldPart<'a>, DeserializerError<UnexpectedEnd, Infallible>>>
    {
        let mut rest = self.0;
        core::iter::from_fn(move || {
            let bytes = core::mem::take(&mut rest);
            (!bytes.is_empty()).then(|| {
                let (part, after) = postcard::take_from_bytes(bytes)?;
                rest = after;
                Ok(part)
            })
        })
    }
}
