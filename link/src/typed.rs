//! Boxes, times and names as people type them. Errors say what to give.

use std::ops::RangeInclusive;
use std::time::{SystemTime, UNIX_EPOCH};

use tinore_schemas::{BlockBox, BlockPos, BlockState, PlayerName};

use crate::names::{NameError, parse_block, parse_block_name};

/// Parses `N` whole numbers with commas between.
pub fn parse_numbers<const N: usize>(text: &str) -> Result<[i32; N], String> {
    let parse = |part: &str| {
        part.trim().parse().map_err(|_| format!("{part:?} is not a whole number of blocks"))
    };
    let numbers = text.split(',').map(parse).collect::<Result<Vec<i32>, _>>()?;
    numbers.try_into().map_err(|_| format!("give {N} numbers with commas between"))
}

/// `X1,Y1,Z1,X2,Y2,Z2`, with the corners in either order.
pub fn parse_box(text: &str) -> Result<BlockBox, String> {
    let [x1, y1, z1, x2, y2, z2] = parse_numbers(text)?;
    Ok(BlockBox::between(BlockPos::new(x1, y1, z1), BlockPos::new(x2, y2, z2)))
}

/// A block in any state, or with properties in exactly that one.
pub fn parse_states(text: &str) -> Result<RangeInclusive<BlockState>, NameError> {
    if text.contains('[') { parse_block(text).map(|it| it..=it) } else { parse_block_name(text) }
}

pub fn parse_name(text: &str) -> Result<PlayerName, &'static str> {
    PlayerName::new(text.trim()).ok_or("a name is 1 to 16 letters, digits and underscores")
}

/// A span back from now, or a time in UTC, as seconds since 1970.
pub fn parse_since(text: &str) -> Result<u64, &'static str> {
    let text = text.trim();
    let ago = humantime::parse_duration(text).ok();
    let time = (ago.map(|ago| SystemTime::now().checked_sub(ago).unwrap_or(UNIX_EPOCH)))
        .or_else(|| humantime::parse_rfc3339_weak(text).ok())
        .or_else(|| humantime::parse_rfc3339_weak(&format!("{text} 00:00:00")).ok())
        .ok_or("give a span such as 90m, 2h or 3d, or a time such as 2026-05-01T18:00:00Z")?;
    Ok(time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs()))
}

/// Text that is not a number gives the seed that it gives in Minecraft: Java's `String.hashCode`.
pub fn parse_seed(text: &str) -> Result<i64, String> {
    let text = text.trim();
    if text.is_empty() {
        return Err("a seed cannot be empty; leave out --seed for a random one".into());
    }
    // What `--seed $UNSET --headless` comes to.
    if text.starts_with("--") {
        return Err("that is an option, so the seed itself is missing".into());
    }
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let hex = digits.strip_prefix("0x").or_else(|| digits.strip_prefix("0X"));
    let hex = hex.and_then(|digits| u64::from_str_radix(digits, 16).ok());
    let hash = || text.encode_utf16().fold(0i32, |h, c| h.wrapping_mul(31).wrapping_add(c.into()));
    Ok(match hex {
        Some(bits) => bits.cast_signed().wrapping_mul(sign),
        None => text.parse().unwrap_or_else(|_| hash().into()),
    })
}
