//! Arguments that several commands share: seeds, generators and coordinates.

use std::fmt::Display;

use anyhow::bail;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use tinore_core::terrain::Builtin;
pub use tinore_link::typed::parse_seed;
pub use tinore_link::typed::{parse_box, parse_numbers, parse_states};
use tinore_schemas::{
    BlockBox, BlockPos, Dimension, GeneratorOptions, MAX_Y, MIN_Y, Profile, WORLD_BORDER, WorldSpec,
};

use crate::global::Global;
use crate::output::usage_error;

/// What decides generated terrain.
#[derive(clap::Args)]
pub struct SpecArgs {
    /// A number, 0x and hexadecimal digits, or any text [default for a new world: random]
    #[arg(long, allow_hyphen_values = true, value_parser = parse_seed)]
    pub seed: Option<i64>,
    /// The kind of terrain
    #[arg(long, value_name = "NAME")]
    pub generator: Option<String>,
    /// A setting of the generator; repeat it for more
    #[arg(long = "generator-option", value_name = "KEY=VALUE", value_parser = parse_option)]
    pub options: Vec<String>,
}

impl SpecArgs {
    /// What was given, and for the rest a random seed and `default_generator`.
    pub fn to_spec(&self, default_generator: &str) -> anyhow::Result<WorldSpec> {
        let generator = self.generator.as_deref().unwrap_or(default_generator);
        let unknown = |_| {
            let names = Builtin::NAMES;
            usage_error(format!("there is no generator named {generator:?}; choose from {names:?}"))
        };
        let random =
            || tinore_desktop::key::entropy().into_iter().fold(0, |n, b| n << 8 | b as i64);
        Ok(WorldSpec {
            seed: self.seed.unwrap_or_else(random),
            generator: generator.try_into().map_err(unknown)?,
            options: self.joined_options()?,
        })
    }

    /// The terrain to show in place of a target's, if any was given.
    pub fn instead_of_target(&self, global: &Global) -> anyhow::Result<Option<WorldSpec>> {
        if self.seed.is_none() && self.generator.is_none() && self.options.is_empty() {
            return Ok(None);
        }
        if global.is_target_typed {
            return Err(usage_error("a target has its own seed and generator; leave out either"));
        }
        if self.seed.is_none() {
            return Err(usage_error("give a --seed to go with the generator"));
        }
        self.to_spec(Builtin::DEFAULT_NAME).map(Some)
    }

    /// Fails if anything that was given differs from a world's own.
    pub fn check(&self, spec: &WorldSpec) -> anyhow::Result<()> {
        agree("seed", self.seed, spec.seed)?;
        agree("generator", self.generator.as_deref(), &spec.generator)?;
        let options = self.joined_options()?;
        let list = |options: &str| format!("{:?}", options.lines().collect::<Vec<_>>());
        agree(
            "generator-option",
            (!options.is_empty()).then(|| list(&options)),
            list(&spec.options),
        )
    }

    /// Sorted, so that the order on the command line does not matter.
    fn joined_options(&self) -> anyhow::Result<GeneratorOptions> {
        let mut options = self.options.clone();
        options.sort();
        GeneratorOptions::try_from(options.join("\n").as_str()).map_err(|_| {
            let limit = GeneratorOptions::new().capacity();
            usage_error(format!("generator options may take {limit} bytes in all"))
        })
    }
}

/// Fails if a profile was given that is not a world's own.
pub fn check_profile(given: Option<Profile>, own: Profile) -> anyhow::Result<()> {
    agree("profile", given.map(Profile::name), own.name())
}

fn agree<T: PartialEq + Display>(option: &str, given: Option<T>, own: T) -> anyhow::Result<()> {
    match given {
        Some(given) if given != own => bail!(
            "this world's {option} is {own}, not {given}; leave out --{option}, or name a new folder"
        ),
        _ => Ok(()),
    }
}

fn parse_option(text: &str) -> Result<String, &'static str> {
    match text.split_once('=') {
        Some((key, value)) if !text.contains('\n') => {
            Ok(format!("{}={}", key.trim(), value.trim()))
        }
        _ => Err("write it as KEY=VALUE"),
    }
}

/// An x or a z within the world.
pub fn horizontal() -> impl TypedValueParser<Value = i32> {
    clap::value_parser!(i32).range(i64::from(-WORLD_BORDER)..=i64::from(WORLD_BORDER - 1))
}

/// A y within the world.
pub fn height() -> impl TypedValueParser<Value = i32> {
    clap::value_parser!(i32).range(i64::from(MIN_Y)..=i64::from(MAX_Y))
}

pub fn dimension() -> impl TypedValueParser<Value = Dimension> {
    one_of(Dimension::ALL, Dimension::name)
}

pub fn profile() -> impl TypedValueParser<Value = Profile> {
    one_of(Profile::ALL, Profile::name)
}

/// One of `all`, by its name.
pub fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    all: [T; N],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.map(name))
        .try_map(move |text| all.into_iter().find(|&one| name(one) == text).ok_or("no such name"))
}

/// A part of the world to keep to.
#[derive(clap::Args, Clone, Copy)]
pub struct PlaceArgs {
    /// Only in this box
    #[arg(long = "box", value_name = "X1,Y1,Z1,X2,Y2,Z2")]
    #[arg(allow_hyphen_values = true, value_parser = parse_box)]
    pub area: Option<BlockBox>,
    /// Only in this dimension
    #[arg(long, value_parser = dimension())]
    pub dimension: Option<Dimension>,
}

/// One block's place, as three arguments.
#[derive(clap::Args)]
pub struct PosArgs {
    #[arg(allow_negative_numbers = true, value_parser = horizontal())]
    x: i32,
    #[arg(allow_negative_numbers = true, value_parser = height())]
    y: i32,
    #[arg(allow_negative_numbers = true, value_parser = horizontal())]
    z: i32,
    #[arg(long, default_value = "overworld", value_parser = dimension())]
    pub dimension: Dimension,
}

impl PosArgs {
    pub fn pos(&self) -> BlockPos {
        BlockPos::new(self.x, self.y, self.z)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_is_decimal_hexadecimal_or_text() {
        let seeds = [
            ("-42", -42),
            (" 7 ", 7),
            ("0xA103DE6C", 0xA103_DE6C),
            ("0xffffffffffffffff", -1),
            ("-0x10", -16),
            // Two seeds that Minecraft players know by both names.
            ("Glacier", 1_772_835_215),
            ("gargamel", -1_623_774_494),
            // Java hashes the two halves of a surrogate pair.
            ("\u{1F600}", 0xD83D * 31 + 0xDE00),
        ];
        for (text, seed) in seeds {
            assert_eq!(parse_seed(text), Ok(seed), "{text}");
        }
        assert!(parse_seed(" ").is_err());
    }

    #[test]
    fn a_box_takes_its_corners_in_either_order() {
        assert_eq!(parse_box("5,70,-3,-1,60,9"), parse_box("-1, 60, -3, 5, 70, 9"));
        assert!(parse_box("1,2,3").unwrap_err().contains("6 numbers"));
    }
}
