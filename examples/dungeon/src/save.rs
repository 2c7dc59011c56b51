//! Save files, which `ecs::save` writes.

use crate::game::Game;
use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use tempfile::NamedTempFile;

const FIRST_SIGNATURE: &[u8] = b"dungeon save 1\0";
const MAX_MIB: u64 = 4;

pub fn load(path: &Path) -> Result<Game> {
    read(path).with_context(|| format!("cannot load {}", path.display()))
}

/// Replaces the file in one step, so that a failure or a crash leaves the old one whole.
pub fn store(game: &Game, path: &Path) -> Result<()> {
    write(game, path).with_context(|| cannot_save(path))
}

/// Fails where [`store`] would, so that a mistyped path is found before the game and not after it.
pub fn check(path: &Path) -> Result<()> {
    draft(path).map(drop).with_context(|| cannot_save(path))
}

fn read(path: &Path) -> Result<Game> {
    let metadata = fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(metadata.len() <= MAX_MIB << 20, "it is over {MAX_MIB} MiB, which no save is");
    let bytes = fs::read(path)?;
    if let Some(rest) = bytes.strip_prefix(FIRST_SIGNATURE) {
        return read_first_format(rest);
    }
    let mut rest = bytes.as_slice();
    let game = ecs::load(&mut rest)?;
    ensure!(rest.is_empty(), "the file is truncated or damaged: more follows its end");
    Ok(game)
}

/// What the first releases wrote: after the signature, the world in postcard and a CRC-32 of that.
fn read_first_format(rest: &[u8]) -> Result<Game> {
    let (world, _) = rest
        .split_last_chunk()
        .filter(|&(world, &crc)| crc32fast::hash(world) == u32::from_le_bytes(crc))
        .context("the file is truncated or damaged")?;
    Ok(ecs::Loader::new().load(&mut postcard::Deserializer::from_bytes(world))?)
}

fn write(game: &Game, path: &Path) -> Result<()> {
    let (mut draft, path) = draft(path)?;
    ecs::save(game, &mut draft)?;
    if let Ok(old) = fs::metadata(&path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(path).map_err(|failure| failure.error)?;
    Ok(())
}

/// A new file beside `path`, which is deleted when dropped, and the path to rename it to.
fn draft(path: &Path) -> Result<(NamedTempFile, PathBuf)> {
    // An empty file, such as `mktemp` makes, has nothing to lose.
    if fs::metadata(path).is_ok_and(|old| !old.is_file() || old.len() > 0) {
        read(path).context("only a sound save is overwritten")?;
    }
    ensure!(!path.to_string_lossy().ends_with(path::is_separator), "it names a folder");
    // Following links keeps them, where a rename over one would replace it.
    let path = fs::canonicalize(path).or_else(|_| {
        // The file is new. A link may lead to it all the same.
        let new = fs::read_link(path).map_or(path.into(), |target| path.with_file_name(target));
        path::absolute(new)
    })?;
    let folder = path.parent().context("it is not in a folder")?;
    Ok((tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?, path))
}

fn cannot_save(path: &Path) -> String {
    format!("cannot save to {}", path.display())
}
