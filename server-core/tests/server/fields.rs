//! Reads the fields of a packet from the server. Anything amiss is a panic.

use tinore_core::wire::Version;
use tinore_schemas::{BlockPos, ItemStack};

pub struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    pub fn take<const N: usize>(&mut self) -> [u8; N] {
        self.0.split_off(..N).unwrap().try_into().unwrap()
    }

    pub fn varint(&mut self) -> i32 {
        let (value, rest) = postcard::take_from_bytes::<u32>(self.0).unwrap();
        self.0 = rest;
        value as i32
    }

    pub fn block_pos(&mut self) -> BlockPos {
        let bits = i64::from_be_bytes(self.take());
        BlockPos::new((bits >> 38) as i32, (bits << 52 >> 52) as i32, (bits << 26 >> 38) as i32)
    }

    pub fn doubles(&mut self) -> [f64; 3] {
        [(); 3].map(|()| f64::from_be_bytes(self.take()))
    }

    pub fn stack(&mut self, version: &Version) -> ItemStack {
        let count = self.varint() as u8;
        if count == 0 {
            return ItemStack::EMPTY;
        }
        let item = version.stored_item(self.varint() as u16).unwrap();
        let damage = match self.take() {
            [0, 0] => 0,
            [1, 0] if self.take() == [3] => self.varint() as u16,
            other => panic!("components: {other:?}"),
        };
        ItemStack { item, count, damage }
    }

    /// An NBT string, which must be valid modified UTF-8.
    pub fn text(&mut self) -> String {
        assert_eq!(self.take(), [8]);
        let len = u16::from_be_bytes(self.take()).into();
        let bytes = self.0.split_off(..len).unwrap();
        assert!(bytes.iter().all(|byte| (1..0xF0).contains(byte)));
        cesu8::from_java_cesu8(bytes).unwrap().into_owned()
    }

    pub fn rest(&mut self) -> &'a [u8] {
        std::mem::take(&mut self.0)
    }
}
