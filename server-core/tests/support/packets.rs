//! Writes a client's fields and first packets, sharing no code with the server.

use tinore_schemas::BlockPos;

pub fn varint(value: i32) -> Vec<u8> {
    postcard::to_slice(&value.cast_unsigned(), &mut [0; 5]).unwrap().to_vec()
}

pub fn prefixed(bytes: &[u8]) -> Vec<u8> {
    [&varint(bytes.len() as i32), bytes].concat()
}

pub fn position(pos: BlockPos) -> [u8; 8] {
    let [x, y, z] = [pos.x, pos.y, pos.z].map(i64::from);
    (x << 38 | (z & 0x3FF_FFFF) << 12 | y & 0xFFF).to_be_bytes()
}

/// Without its length.
pub fn handshake(protocol: i32, host: &str, intent: u8) -> Vec<u8> {
    [vec![0], varint(protocol), prefixed(host.as_bytes()), vec![0x63, 0xDD, intent]].concat()
}

/// Without its length.
pub fn login_start(name: &str) -> Vec<u8> {
    [vec![0], prefixed(name.as_bytes()), vec![0; 16]].concat()
}
