//! Sector 0, never erased, which says that the flash holds a store, of which version and size.

use embedded_storage::nor_flash::NorFlash;
use tinore_schemas::Profile;
use xxhash_rust::xxh32::xxh32;

use super::device::{Address, Aligned, Device, ERASED, WORD, word};
use super::{OpenError, StoreError};

pub const FORMAT_VERSION: u32 = 1;

const MAGIC: [u8; 8] = *b"tinore\0s";
const VERSION_AT: usize = 8;
const PROFILE_AT: usize = 12;
const CHECKSUM_AT: usize = 16;
const LABEL_BYTES: usize = 20;
/// Follows two copies of the label, and is cleared once the store has been created.
const FINISHED: Address = Address::new(0, 2 * LABEL_BYTES);
/// Then come the sizes that the store has grown to, each as a word and its complement.
const SIZES: Address = FINISHED.plus(WORD);
const SIZE_BYTES: usize = 2 * WORD;
const MAX_SIZES: usize = 64;

fn encode(profile: Profile) -> Aligned<LABEL_BYTES> {
    let mut label = [0; LABEL_BYTES];
    label[..VERSION_AT].copy_from_slice(&MAGIC);
    label[VERSION_AT..PROFILE_AT].copy_from_slice(&FORMAT_VERSION.to_le_bytes());
    label[PROFILE_AT] = profile as u8;
    let checksum = xxh32(&label[..CHECKSUM_AT], 0);
    label[CHECKSUM_AT..].copy_from_slice(&checksum.to_le_bytes());
    Aligned(label)
}

pub(super) fn read<F: NorFlash>(device: &mut Device<F>) -> Result<Profile, OpenError> {
    if device.sectors() < 2 {
        return Err(OpenError::Unreadable);
    }
    if is_unused(device)? {
        return Err(OpenError::Blank);
    }
    let mut refusal = OpenError::Unreadable;
    for copy in 0..2 {
        let mut label = Aligned([0; LABEL_BYTES]);
        device.read(Address::new(0, copy * LABEL_BYTES), &mut label.0)?;
        let version = word(&label.0, VERSION_AT);
        if label.0.starts_with(&MAGIC) && version > FORMAT_VERSION {
            refusal = OpenError::Newer { version };
            // Otherwise this may be a damaged copy of our own label.
            if word(&label.0, CHECKSUM_AT) == xxh32(&label.0[..CHECKSUM_AT], 0) {
                break;
            }
        }
        if let Some(profile) = Profile::ALL.into_iter().find(|&it| encode(it).0 == label.0) {
            return Ok(profile);
        }
    }
    Err(refusal)
}

/// Whether the flash is blank, but for a creation that a power cut ended.
fn is_unused<F: NorFlash>(device: &mut Device<F>) -> Result<bool, StoreError> {
    if !device.is_blank(0, FINISHED.offset())? {
        return Ok(false);
    }
    let mut magic = Aligned([ERASED; MAGIC.len()]);
    device.read(Address::new(0, 0), &mut magic.0)?;
    // The log's first sector is written only after the label.
    let first = if magic.0 == MAGIC { 2 } else { 1 };
    for sector in first..device.sectors() {
        if !device.is_blank(sector, 0)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Labels an unused flash. It counts as unused until [`finish`].
pub(super) fn begin<F: NorFlash>(device: &mut Device<F>, of: Profile) -> Result<(), StoreError> {
    device.erase(1)?;
    device.erase(0)?;
    (0..2).try_for_each(|copy| device.write(Address::new(0, copy * LABEL_BYTES), &encode(of).0))
}

pub(super) fn finish<F: NorFlash>(device: &mut Device<F>) -> Result<(), StoreError> {
    device.write(FINISHED, &Aligned([0; WORD]).0)
}

/// The most sectors that the store has had. A file with fewer has been cut short.
pub(super) fn grown_to<F: NorFlash>(device: &mut Device<F>) -> Result<u32, StoreError> {
    let mut sizes = Aligned([0; MAX_SIZES * SIZE_BYTES]);
    device.read(SIZES, &mut sizes.0)?;
    let intact = sizes
        .0
        .as_chunks::<SIZE_BYTES>()
        .0
        .iter()
        .filter(|&size| word(size, 0) == !word(size, WORD));
    Ok(intact.map(|size| word(size, 0)).max().unwrap_or(0))
}

/// The new size must be durable already.
pub(super) fn note_growth<F: NorFlash>(to: &mut Device<F>, sectors: u32) -> Result<(), StoreError> {
    let mut sizes = Aligned([0; MAX_SIZES * SIZE_BYTES]);
    to.read(SIZES, &mut sizes.0)?;
    let unused = sizes.0.as_chunks().0.iter().position(|&size| size == [ERASED; SIZE_BYTES]);
    let size = Aligned((u64::from(!sectors) << 32 | u64::from(sectors)).to_le_bytes());
    unused.map_or(Ok(()), |place| to.write(SIZES.plus(place * SIZE_BYTES), &size.0))
}
