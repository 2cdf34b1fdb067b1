//! `tinore new`: creates a world without serving it.

use std::path::PathBuf;

use serde_json::json;
use tinore_core::terrain::{Builtin, Generator};
use tinore_desktop::{Draft, Folder, FolderLock};
use tinore_link::words::describe_spec;
use tinore_schemas::{Profile, WorldSpec};

use crate::args::{self, SpecArgs};
use crate::confirm::Plan;
use crate::global::Global;
use crate::output::{report, usage_error};

#[derive(clap::Args)]
pub struct Args {
    /// A new or empty folder
    dir: PathBuf,
    #[command(flatten)]
    world: WorldArgs,
}

/// What is chosen once and saved with a world.
#[derive(clap::Args)]
pub struct WorldArgs {
    #[command(flatten)]
    pub spec: SpecArgs,
    /// The world's capacities; esp32c3 has a board's [default for a new world: desktop]
    #[arg(long, value_parser = args::profile())]
    pub profile: Option<Profile>,
}

/// A world that has been checked and can be made.
pub struct NewWorld<'a> {
    folder: &'a Folder,
    spec: WorldSpec,
    profile: Profile,
}

impl<'a> NewWorld<'a> {
    pub fn new(folder: &'a Folder, args: &WorldArgs) -> anyhow::Result<Self> {
        let spec = args.spec.to_spec(Builtin::DEFAULT_NAME)?;
        Builtin::for_world(&spec).map_err(usage_error)?;
        Draft::check(folder)?;
        Ok(Self { folder, spec, profile: args.profile.unwrap_or_default() })
    }

    pub fn create(&self) -> anyhow::Result<FolderLock> {
        let (draft, world) = Draft::begin::<Builtin>(self.folder, &self.spec, self.profile)?;
        drop(world);
        Ok(draft.finish()?)
    }

    pub fn describe(&self) -> String {
        let Self { folder, spec, profile } = self;
        format!("{folder} with {}, profile {}", describe_spec(spec), profile.name())
    }

    pub fn plan(&self) -> Plan {
        let Self { folder, spec, profile } = self;
        let facts = json!({ "folder": folder.to_string(), "spec": spec, "profile": profile });
        Plan { words: format!("create {}.", self.describe()), facts }
    }
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<()> {
    let folder = global.folder(&args.dir)?;
    let world = NewWorld::new(&folder, &args.world)?;
    if global.dry_run {
        return world.plan().show(global);
    }
    world.create()?;
    report(global, &world.plan().facts, format_args!("Created {}.", world.describe()))
}
