//! The shape that inputs share: a few bytes of choices, then pieces. Pieces are separated and not
//! counted, so a mutation that changes one's length leaves the others whole.

const SEPARATOR: [u8; 2] = [0xFE, 0xA7];
const MOST_PIECES: usize = 64;

/// The choices, which are zero where the input is too short, and all that follows them.
pub fn choices<const N: usize>(input: &[u8]) -> ([u8; N], &[u8]) {
    let choices = std::array::from_fn(|index| input.get(index).copied().unwrap_or(0));
    (choices, input.get(N..).unwrap_or_default())
}

pub fn pieces(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    let next = move || {
        let end = rest.windows(2).position(|pair| pair == SEPARATOR).unwrap_or(rest.len());
        let piece = (!rest.is_empty()).then_some(&rest[..end]);
        rest = rest.get(end + SEPARATOR.len()..).unwrap_or_default();
        piece
    };
    std::iter::from_fn(next).take(MOST_PIECES)
}

/// Pieces whose first byte says how to deliver the rest.
pub fn steps(rest: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    pieces(rest).filter_map(<[u8]>::split_first).map(|(&how, bytes)| (how, bytes))
}

pub fn compose(choices: &[u8], pieces: &[Vec<u8>]) -> Vec<u8> {
    [choices, &pieces.join(&SEPARATOR[..])].concat()
}

pub fn pick<T: Copy>(options: &[T], choice: u8) -> T {
    options[usize::from(choice) % options.len()]
}
