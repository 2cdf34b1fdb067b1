//! Firmware builds: where they are found, which chip each is for, and what is written where.

use std::borrow::Cow;
use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use espflash::flasher::{DeviceInfo, FlashData, FlashSettings};
use espflash::image_format::idf::{IdfBootloaderFormat, check_idf_bootloader};
use espflash::image_format::{Metadata, Segment};
use espflash::target::Chip;
use indicatif::HumanBytes;
use tinore_schemas::layout::{APP, FLASH_BYTES, PARTITION_TABLE, PROJECT_NAME};

use super::contents::{TABLE_OFFSET, project_name};

const CHIPS: [Chip; 2] = [Chip::Esp32c3, Chip::Esp32c6];

#[cfg(bundled_firmware)]
static BUNDLED: &[&[u8]] = &[
    include_bytes!(concat!(env!("BUNDLED_FIRMWARE"), "/esp32c3.elf")),
    include_bytes!(concat!(env!("BUNDLED_FIRMWARE"), "/esp32c6.elf")),
];
#[cfg(not(bundled_firmware))]
static BUNDLED: &[&[u8]] = &[];

/// The environment variable that names a folder of images.
const FOLDER_VARIABLE: &str = "TINORE_FIRMWARE_DIR";
const HOW_TO_BUILD: &str = "run `cargo xtask firmware` in a clone of tinore's source, and set \
                            TINORE_FIRMWARE_DIR to its target/firmware or give --image FILE";

pub struct Image {
    /// Where it came from.
    pub source: String,
    chip: Chip,
    elf: Cow<'static, [u8]>,
}

impl Image {
    /// The first of: `file`, the images in the folder that the environment names, those inside this
    /// binary, and those built in its source folder.
    pub fn candidates(file: Option<&Path>) -> anyhow::Result<Vec<Self>> {
        if let Some(file) = file {
            return Ok(vec![Self::read(file)?]);
        }
        if let Some(folder) = std::env::var_os(FOLDER_VARIABLE).filter(|it| !it.is_empty()) {
            let (images, name) = (Self::read_folder(folder.as_ref())?, folder.display());
            ensure!(!images.is_empty(), "there is no firmware in {name}; {HOW_TO_BUILD}");
            return Ok(images);
        }
        if !BUNDLED.is_empty() {
            let parse = |&elf| Self::parse("the built-in image".into(), Cow::Borrowed(elf));
            return BUNDLED.iter().map(parse).collect();
        }
        let built = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target/firmware");
        let images = Self::read_folder(&built)?;
        ensure!(
            !images.is_empty(),
            "this build of tinore has no firmware inside; use the one from the release archive, \
             or {HOW_TO_BUILD}"
        );
        Ok(images)
    }

    /// espflash would write a program for one chip to another, so this is checked here.
    pub fn choose(mut candidates: Vec<Self>, board: &DeviceInfo) -> anyhow::Result<Self> {
        let (chip, size) = (board.chip, board.flash_size.size());
        ensure!(
            CHIPS.contains(&chip),
            "this board has an {chip}, and tinore runs on the esp32c3 and the esp32c6"
        );
        let [has, needs] = [size, FLASH_BYTES].map(|bytes| HumanBytes(bytes.into()));
        ensure!(size >= FLASH_BYTES, "this board has {has} of flash, and tinore needs {needs}");
        match candidates.iter().position(|image| image.chip == chip) {
            Some(index) => Ok(candidates.swap_remove(index)),
            None => {
                let others =
                    candidates.iter().map(|it| format!("{} is for the {}", it.source, it.chip));
                let others = others.collect::<Vec<_>>().join(", ");
                bail!("this board has an {chip}, but {others}; for an {chip} image, {HOW_TO_BUILD}")
            }
        }
    }

    /// The bootloader, the partition table and the program. None reaches the settings or the world.
    pub fn segments(&self, board: &DeviceInfo) -> anyhow::Result<Vec<Segment<'_>>> {
        let needed = Metadata::from_bytes(Some(&self.elf)).min_chip_revision().unwrap_or(0);
        let (major, minor) = board.revision.unwrap_or_default();
        ensure!(
            major * 100 + minor >= needed.into(),
            "this chip is revision {major}.{minor}, and {} needs {}.{} or later",
            self.source,
            needed / 100,
            needed % 100,
        );
        // espflash takes a partition table only as a file.
        let mut table = tempfile::NamedTempFile::new()?;
        table.write_all(PARTITION_TABLE.as_bytes())?;
        let settings = FlashSettings::new(None, Some(board.flash_size), None);
        let data = FlashData::new(settings, needed, None, self.chip, board.crystal_frequency);
        // Left to itself, it would put the table just below the first partition.
        let (table_path, offset) = (Some(table.path()), Some(TABLE_OFFSET));
        let format = IdfBootloaderFormat::new(&self.elf, &data, table_path, None, offset, None)
            .with_context(|| format!("cannot make a flash image of {}", self.source))?;
        let segments: Vec<_> = format.flash_segments().collect();
        let app = segments.iter().find(|segment| segment.addr == APP.offset);
        ensure!(
            app.and_then(|app| project_name(&app.data)).is_some_and(|name| name == PROJECT_NAME),
            "{} is not tinore's firmware; espflash writes other programs",
            self.source,
        );
        Ok(segments)
    }

    fn read_folder(folder: &Path) -> anyhow::Result<Vec<Self>> {
        let paths = CHIPS.map(|chip| folder.join(format!("{chip}.elf")));
        paths.iter().filter(|path| path.exists()).map(|path| Self::read(path)).collect()
    }

    fn read(path: &Path) -> anyhow::Result<Self> {
        let name = path.display();
        ensure!(path.is_file(), "there is no file {name}; {HOW_TO_BUILD}");
        let elf = fs::read(path).with_context(|| format!("cannot read {name}"))?;
        Self::parse(name.to_string(), elf.into())
    }

    fn parse(source: String, elf: Cow<'static, [u8]>) -> anyhow::Result<Self> {
        let chip = Metadata::from_bytes(Some(&elf)).chip_name().and_then(|name| name.parse().ok());
        match chip.filter(|_| check_idf_bootloader(&elf.to_vec()).is_ok()) {
            Some(chip) => Ok(Self { source, chip, elf }),
            None => bail!(
                "{source} is not a whole, unstripped ELF file for an ESP32; give one such as \
                 target/firmware/esp32c3.elf, which `cargo xtask firmware` makes"
            ),
        }
    }
}
