//! What a map points out: the spawn point, players, and cells with changes.

use tinore_schemas::BlockPos;

use crate::Picture;
use crate::color::{Rgb, rgb};

/// A symbol and a colour.
pub type Sign = (u8, Rgb);

pub const SPAWN: Sign = (b'@', rgb(0xFF2B3A));
pub(crate) const CHANGED: Sign = (b'x', rgb(0xFF4FD8));
/// The last is for all further players.
const PLAYERS: [Sign; 7] = [
    (b'1', rgb(0xFFF200)),
    (b'2', rgb(0x00FFFF)),
    (b'3', rgb(0xB14DFF)),
    (b'4', rgb(0xFF8A00)),
    (b'5', rgb(0x3BFF3B)),
    (b'6', rgb(0x2B4BFF)),
    (b'0', rgb(0xFFFFFF)),
];
const OUTLINE: Rgb = rgb(0x15151A);

/// Something to point out on a map.
#[derive(Clone, Debug)]
pub enum Mark {
    Spawn(BlockPos),
    Player(String, BlockPos),
}

/// A mark, with its column and row if it is on the map.
pub(crate) struct Pin {
    pub sign: Sign,
    pub at: Option<[i32; 2]>,
    pub meaning: Option<String>,
}

pub(crate) fn pin_marks(marks: &[Mark], place: impl Fn(BlockPos) -> Option<[i32; 2]>) -> Vec<Pin> {
    let mut players = 0;
    let pin = |mark: &Mark| match mark {
        Mark::Spawn(pos) => {
            let at = place(*pos);
            let off_map = if at.is_none() { ", off the map" } else { "" };
            Some(Pin { sign: SPAWN, at, meaning: Some(format!("spawn: {pos}{off_map}")) })
        }
        Mark::Player(name, pos) => {
            let (at, others) = (Some(place(*pos)?), PLAYERS.len() - 1);
            let meaning = match players.cmp(&others) {
                std::cmp::Ordering::Less => Some(name.escape_default().to_string()),
                std::cmp::Ordering::Equal => Some("other players".into()),
                std::cmp::Ordering::Greater => None,
            };
            players += 1;
            Some(Pin { sign: PLAYERS[others.min(players - 1)], at, meaning })
        }
    };
    marks.iter().filter_map(pin).collect()
}

/// It grows with the picture, so that it can be found.
pub(crate) fn draw_diamond(picture: &mut Picture, [x, y]: [i32; 2], color: Rgb) {
    let radius = (picture.width.min(picture.height()) / 160) as i32;
    let outer = radius + 1 + radius / 4;
    for dy in -outer..=outer {
        let reach = outer - dy.abs();
        for dx in -reach..=reach {
            let is_inner = dx.abs() + dy.abs() <= radius;
            picture.set([x + dx, y + dy], if is_inner { color } else { OUTLINE });
        }
    }
}
