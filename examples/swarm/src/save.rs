//! Save files, which `ecs::save` writes.

use crate::battle::Battle;
use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{self, Path, PathBuf};
use tempfile::NamedTempFile;

const FIRST_SIGNATURE: &[u8] = b"swarm save 1\0";

pub fn load(path: &Path) -> Result<Battle> {
    read(path).with_context(|| format!("cannot load {}", path.display()))
}

fn read(path: &Path) -> Result<Battle> {
    let mut file = BufReader::new(File::open(path)?);
    if file.fill_buf()?.starts_with(FIRST_SIGNATURE) {
        return read_first_format(&fs::read(path)?[FIRST_SIGNATURE.len()..]);
    }
    let battle = ecs::load(&mut file)?;
    ensure!(file.fill_buf()?.is_empty(), "the file is truncated or damaged: more follows its end");
    Ok(battle)
}

/// What the first releases wrote: after the signature, the world in postcard and a CRC-32 of that.
fn read_first_format(rest: &[u8]) -> Result<Battle> {
    let (world, _) = rest
        .split_last_chunk()
        .filter(|&(world, &crc)| crc32fast::hash(world) == u32::from_le_bytes(crc))
        .context("the file is truncated or damaged")?;
    Ok(ecs::Loader::new().load(&mut postcard::Deserializer::from_bytes(world))?)
}

/// A place that a save can be written to.
pub struct Destination(PathBuf);

impl Destination {
    pub fn new(path: &Path) -> Result<Self> {
        Self::check(path).with_context(|| cannot_save(path))
    }

    fn check(path: &Path) -> Result<Self> {
        // Following links keeps them, where a rename over one would replace it.
        let path = fs::canonicalize(path).or_else(|_| path::absolute(path))?;
        let names_folder = path.to_string_lossy().ends_with(path::is_separator);
        ensure!(path.is_file() || !(path.exists() || names_folder), "it is not a regular file");
        let destination = Self(path);
        destination.draft()?;
        Ok(destination)
    }

    /// Replaces the file in one step, so that a failure or a crash leaves the old one whole.
    pub fn save(&self, battle: &Battle) -> Result<()> {
        self.write(battle).with_context(|| cannot_save(&self.0))
    }

    fn write(&self, battle: &Battle) -> Result<()> {
        let mut draft = self.draft()?;
        ecs::save(battle, &mut draft)?;
        draft.as_file().sync_all()?;
        draft.persist(&self.0).map_err(|failure| failure.error)?;
        Ok(())
    }

    /// A new file in the same folder, with the usual permissions, which is deleted when dropped.
    fn draft(&self) -> Result<NamedTempFile> {
        let folder = self.0.parent().context("it is not in a folder")?;
        Ok(tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?)
    }
}

fn cannot_save(path: &Path) -> String {
    format!("cannot save to {}", path.display())
}
