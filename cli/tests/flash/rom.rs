//! An ESP32's ROM loader, and the stub that flashers load into it, as Espressif documents their
//! serial protocol. It runs no uploaded code: after an upload it just behaves as the stub.

use std::collections::HashMap;
use std::io::Write;

use flate2::write::ZlibDecoder;
use md5::{Digest, Md5};

use crate::rig::board::MAC;
use crate::rig::line::Device;

const END: u8 = 0xc0;
const ESCAPE: u8 = 0xdb;
const SECTOR: usize = 4096;

const FLASH_BEGIN: u8 = 0x02;
const FLASH_DATA: u8 = 0x03;
const FLASH_END: u8 = 0x04;
const MEM_BEGIN: u8 = 0x05;
const MEM_END: u8 = 0x06;
const MEM_DATA: u8 = 0x07;
const SYNC: u8 = 0x08;
const WRITE_REG: u8 = 0x09;
const READ_REG: u8 = 0x0a;
const SPI_SET_PARAMS: u8 = 0x0b;
const SPI_ATTACH: u8 = 0x0d;
const CHANGE_BAUD: u8 = 0x0f;
const DEFLATED_BEGIN: u8 = 0x10;
const DEFLATED_DATA: u8 = 0x11;
const DEFLATED_END: u8 = 0x12;
const FLASH_MD5: u8 = 0x13;
const SECURITY_INFO: u8 = 0x14;
const ERASE_REGION: u8 = 0xd1;
const READ_FLASH: u8 = 0xd2;

const INVALID_MESSAGE: u8 = 0x05;
const FAILED_TO_ACT: u8 = 0x06;
const BAD_CHECKSUM: u8 = 0x07;

/// What tells one chip from another.
#[derive(Clone, Copy)]
pub struct Model {
    id: u32,
    spi: u32,
    mac_fuses: u32,
}

pub const C3: Model = Model { id: 5, spi: 0x6000_2000, mac_fuses: 0x6000_8844 };
pub const C6: Model = Model { id: 13, spi: 0x6000_3000, mac_fuses: 0x600b_0844 };
pub const S3: Model = Model { id: 9, spi: 0x6000_2000, mac_fuses: 0x6000_7044 };

struct Writing {
    at: usize,
    end: usize,
    next_block: u32,
    inflater: ZlibDecoder<Vec<u8>>,
}

pub struct Rom {
    model: Model,
    pub flash: Vec<u8>,
    pub security_flags: u32,
    /// A byte of the flash that cannot be programmed.
    pub stuck_byte: Option<usize>,
    is_stub: bool,
    registers: HashMap<u32, u32>,
    packet: Vec<u8>,
    output: Vec<u8>,
    writing: Option<Writing>,
    /// The packets of a read that are still to go, one for each acknowledgement.
    reading: std::vec::IntoIter<Vec<u8>>,
}

impl Rom {
    pub fn new(model: Model, flash: Vec<u8>) -> Self {
        let [a, b, low @ ..] = MAC;
        let registers = [
            (model.mac_fuses, u32::from_be_bytes(low)),
            (model.mac_fuses + 4, u32::from_be_bytes([0, 0, a, b])),
            // Revision 0.4 on a C3.
            (model.mac_fuses + 12, 4 << 18),
            // The UART's divider, from which esptool works out a 40 MHz crystal.
            (0x6000_0014, 347),
        ];
        Self {
            model,
            flash,
            security_flags: 0,
            stuck_byte: None,
            is_stub: false,
            registers: registers.into(),
            packet: Vec::new(),
            output: b"boot:0x5 (DOWNLOAD(USB/UART0/1))\r\nwaiting for download\r\n".into(),
            writing: None,
            reading: Vec::new().into_iter(),
        }
    }

    pub fn reset(&mut self) {
        *self = Self::new(self.model, std::mem::take(&mut self.flash));
    }

    fn send(&mut self, packet: &[u8]) {
        self.output.push(END);
        for &byte in packet {
            match byte {
                END => self.output.extend([ESCAPE, 0xdc]),
                ESCAPE => self.output.extend([ESCAPE, 0xdd]),
                _ => self.output.push(byte),
            }
        }
        self.output.push(END);
    }

    fn respond(&mut self, command: u8, result: Result<(u32, Vec<u8>), u8>) {
        let status = [result.is_err().into(), *result.as_ref().err().unwrap_or(&0), 0, 0];
        let (value, mut data) = result.unwrap_or_default();
        data.extend(&status[..if self.is_stub { 2 } else { 4 }]);
        let len = (data.len() as u16).to_le_bytes();
        self.send(&[&[1, command], &len[..], &value.to_le_bytes(), &data].concat());
    }

    fn handle(&mut self, packet: &[u8]) {
        if let Some(next) = self.reading.next() {
            return self.send(&next);
        }
        let Some((&[0, command, len_low, len_high, checksum, ..], data)) =
            packet.split_first_chunk::<8>()
        else {
            return;
        };
        let is_data = matches!(command, FLASH_DATA | DEFLATED_DATA | MEM_DATA);
        let result = if usize::from(u16::from_le_bytes([len_low, len_high])) != data.len() {
            Err(INVALID_MESSAGE)
        } else if is_data && data[16..].iter().fold(0xef, |sum, byte| sum ^ byte) != checksum {
            Err(BAD_CHECKSUM)
        } else {
            self.execute(command, data)
        };
        for _ in 0..if command == SYNC { 8 } else { 1 } {
            self.respond(command, result.clone());
        }
        if command == MEM_END {
            self.is_stub = true;
            self.send(b"OHAI");
        } else if let Some(first) = self.reading.next() {
            self.send(&first);
        }
    }

    fn execute(&mut self, command: u8, data: &[u8]) -> Result<(u32, Vec<u8>), u8> {
        let word = |index: usize| u32::from_le_bytes(data[4 * index..][..4].try_into().unwrap());
        let span = |offset: u32, len: u32| {
            let span = offset as usize..offset as usize + len as usize;
            if span.end <= self.flash.len() { Ok(span) } else { Err(FAILED_TO_ACT) }
        };
        match command {
            SYNC if !self.is_stub => return Ok((0x2012_0707, Vec::new())),
            SYNC | MEM_BEGIN | MEM_DATA | MEM_END | SPI_ATTACH | SPI_SET_PARAMS | CHANGE_BAUD => {}
            READ_REG => return Ok((*self.registers.get(&word(0)).unwrap_or(&0), Vec::new())),
            WRITE_REG => self.write_register(word(0), word(1)),
            SECURITY_INFO => {
                let words = [self.security_flags, 0, 0, self.model.id, 3];
                return Ok((0, words.iter().flat_map(|word| word.to_le_bytes()).collect()));
            }
            FLASH_BEGIN | DEFLATED_BEGIN => {
                let std::ops::Range { start: at, end } = span(word(3), word(0))?;
                self.flash[at / SECTOR * SECTOR..end.next_multiple_of(SECTOR)].fill(0xff);
                let inflater = ZlibDecoder::new(Vec::new());
                self.writing = Some(Writing { at, end, next_block: 0, inflater });
            }
            FLASH_DATA | DEFLATED_DATA => self.program(command, word(1), &data[16..])?,
            FLASH_END | DEFLATED_END => self.writing = None,
            FLASH_MD5 => {
                let digest = Md5::digest(&self.flash[span(word(0), word(1))?]);
                let digest =
                    if self.is_stub { digest.to_vec() } else { hex::encode(digest).into() };
                return Ok((0, digest));
            }
            ERASE_REGION
                if self.is_stub && ((word(0) | word(1)) as usize).is_multiple_of(SECTOR) =>
            {
                let span = span(word(0), word(1))?;
                self.flash[span].fill(0xff);
            }
            READ_FLASH if self.is_stub => {
                let bytes = &self.flash[span(word(0), word(1))?];
                let mut packets: Vec<_> = bytes.chunks(word(2) as usize).map(Vec::from).collect();
                packets.push(Md5::digest(bytes).to_vec());
                self.reading = packets.into_iter();
            }
            _ => return Err(INVALID_MESSAGE),
        }
        Ok((0, Vec::new()))
    }

    /// Of the flash chip's own commands, only the one that asks for its id is answered.
    fn write_register(&mut self, address: u32, value: u32) {
        let spi = self.model.spi;
        if address != spi {
            self.registers.insert(address, value);
        } else if self.registers.get(&(spi + 0x20)).is_some_and(|opcode| opcode & 0xff == 0x9f) {
            self.registers.insert(spi + 0x58, self.flash.len().ilog2() << 16 | 0x4020);
        }
    }

    fn program(&mut self, command: u8, block: u32, bytes: &[u8]) -> Result<(), u8> {
        let writing =
            self.writing.as_mut().filter(|it| it.next_block == block).ok_or(FAILED_TO_ACT)?;
        writing.next_block += 1;
        let mut bytes = bytes.to_vec();
        if command == DEFLATED_DATA {
            let inflater = &mut writing.inflater;
            inflater.write_all(&bytes).and_then(|()| inflater.flush()).or(Err(FAILED_TO_ACT))?;
            bytes = std::mem::take(inflater.get_mut());
        }
        for (at, byte) in (writing.at..writing.end).zip(&bytes) {
            self.flash[at] &= if self.stuck_byte == Some(at) { 0xff } else { *byte };
        }
        writing.at += bytes.len();
        Ok(())
    }
}

impl Device for Rom {
    fn exchange(&mut self, input: &[u8]) -> Vec<u8> {
        for &byte in input {
            if byte != END {
                self.packet.push(byte);
            } else if !self.packet.is_empty() {
                let mut escaped = std::mem::take(&mut self.packet).into_iter();
                let packet = std::iter::from_fn(|| match escaped.next()? {
                    ESCAPE => escaped.next().map(|code| if code == 0xdc { END } else { ESCAPE }),
                    byte => Some(byte),
                });
                self.handle(&packet.collect::<Vec<_>>());
            }
        }
        std::mem::take(&mut self.output)
    }
}
