//! The bytes of a frame, on their way to the terminal.

use std::io::{self, Write};

const ESCAPE: u8 = 0x1b;

/// Writes each frame at once.
pub struct Output<W> {
    terminal: W,
    frame: Vec<u8>,
    /// crossterm writes even the first 16 colours in the form for 256, which then is unknown.
    has_only_sixteen: bool,
}

impl<W> Output<W> {
    pub fn new(terminal: W, has_only_sixteen: bool) -> Self {
        Self { terminal, frame: Vec::new(), has_only_sixteen }
    }
}

impl<W: Write> Write for Output<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.frame.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.has_only_sixteen {
            let pieces = self.frame.split(|&byte| byte == ESCAPE).enumerate();
            let pieces = pieces.map(|(index, piece)| {
                (index > 0).then(|| shorten(piece)).flatten().unwrap_or_else(|| piece.into())
            });
            self.frame = pieces.collect::<Vec<_>>().join(&ESCAPE);
        }
        let written = self.terminal.write_all(&self.frame);
        self.frame.clear();
        written.and_then(|()| self.terminal.flush())
    }
}

/// Makes `[91;44m…` of `[38;5;9;48;5;4m…`. `None` for any other sequence.
fn shorten(piece: &[u8]) -> Option<Vec<u8>> {
    let (numbers, text) = str::from_utf8(piece).ok()?.strip_prefix('[')?.split_once('m')?;
    let numbers: Vec<u8> = numbers.split(';').map(|it| it.parse().ok()).collect::<Option<_>>()?;
    let (mut rest, mut short) = (&numbers[..], Vec::new());
    while let Some((number, after)) = match rest {
        [ground @ (38 | 48), 5, colour @ ..16, after @ ..] => {
            Some((ground - 8 + colour % 8 + colour / 8 * 60, after))
        }
        _ => rest.split_first().map(|(&number, after)| (number, after)),
    } {
        short.push(number.to_string());
        rest = after;
    }
    Some(format!("[{}m{text}", short.join(";")).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sixteen_colours_get_their_own_codes_and_text_stays_as_it_is() {
        let mut output = Output::new(Vec::new(), true);
        write!(output, "[38;5;1m\x1b[2;3Hm\x1b[38;5;9;48;5;4m▀[38;5;1m\x1b[38;5;6;49m").unwrap();
        output.flush().unwrap();
        assert_eq!(output.terminal, "[38;5;1m\x1b[2;3Hm\x1b[91;44m▀[38;5;1m\x1b[36;49m".as_bytes());
    }
}
