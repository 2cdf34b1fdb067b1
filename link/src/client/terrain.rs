//! A world's generated terrain, as the toolkit sees it.

use tinore_core::terrain::{Builtin, Generator};
use tinore_schemas::{BlockPos, BlockState, Dimension};

use crate::{Client, LinkError};

/// Worked out here, except for a server with a generator of its own, which has to be asked.
pub struct Terrain(Option<Builtin>);

impl Terrain {
    pub fn of(client: &mut Client) -> Result<Self, LinkError> {
        Ok(Self(Builtin::for_world(&client.info()?.spec).ok()))
    }

    pub fn at(
        &self,
        client: &mut Client,
        dimension: Dimension,
        pos: BlockPos,
    ) -> Result<BlockState, LinkError> {
        match &self.0 {
            Some(generator) => Ok(generator.block_at(dimension, pos)),
            None => Ok(client.block(dimension, pos)?.1),
        }
    }
}
