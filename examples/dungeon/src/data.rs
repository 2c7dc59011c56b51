//! Reading monsters and items from RON files. Each file is a prefab: first the thing itself, and
//! then whatever it carries.

use crate::game::combat::{Bonus, Fighter, Wounds};
use crate::game::items::{Carries, IsItem, PACK_SIZE};
use crate::game::levels::{Catalog, DEEPEST, Found, Kind};
use crate::game::look::Look;
use crate::game::monsters::Monster;
use crate::game::{self, Game};
use anyhow::{Context, Result, anyhow, bail, ensure};
use ecs::prelude::*;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

const MAX_FILES: usize = 256;
const MAX_KIB: u64 = 64;
/// A prefab can hold any component of the world, but the others are for the game to set.
const ALLOWED: [&str; 7] =
    ["Look", "Found", "Monster", "Combat::Fighter", "Usable", "Gear", "Relation<Carries>"];
/// What a monster is given because its components require it.
const REQUIRED: [&str; 3] = ["Asleep", "Combat::Wounds", "Combat::Bonus"];

macro_rules! embed {
    ($($name:ident)*) => {
        [$((stringify!($name), include_str!(concat!("../data/", stringify!($name), ".ron")))),*]
    };
}

/// The files of `data/`, which are compiled into the program.
pub fn embedded() -> Result<Catalog> {
    let files = embed!(
        rat goblin orc troll wraith healing_potion strength_potion fire_scroll map_scroll sword
        leather_armour chain_mail
    );
    catalog(files.map(|(name, text)| (format!("{name}.ron"), text.into())).into())
}

/// The `.ron` files of a folder.
pub fn read(folder: &Path) -> Result<Catalog> {
    let cannot_read = |path: &Path| format!("cannot read {}", path.display());
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).with_context(|| cannot_read(folder))? {
        let entry = entry.with_context(|| cannot_read(folder))?;
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().to_lowercase());
        // Editors leave hidden files such as `.#rat.ron`, and backups such as `rat.ron~`.
        if name.ends_with(".ron") && !name.starts_with('.') {
            ensure!(files.len() < MAX_FILES, "{} has over {MAX_FILES} files", folder.display());
            let text = read_text(&path).with_context(|| cannot_read(&path))?;
            files.insert(path.display().to_string(), text);
        }
        ensure!(!name.ends_with(".ron.txt"), "{}: remove `.txt` from the name", path.display());
    }
    ensure!(!files.is_empty(), "there are no .ron files in {}", folder.display());
    catalog(files)
}

fn read_text(path: &Path) -> Result<String> {
    let metadata = fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(metadata.len() <= MAX_KIB << 10, "it is over the limit of {MAX_KIB} KiB");
    let bytes = fs::read(path)?;
    // This drops a byte order mark, and reads UTF-16 if the mark says so.
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed && !text.contains('\0'), "it is not UTF-8 text; save it as UTF-8");
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Takes each file's text by its name. The kinds are sorted by their own names, so that neither
/// what the files are called nor the order in which a folder lists them changes a game.
fn catalog(files: BTreeMap<String, String>) -> Result<Catalog> {
    let mut kinds = BTreeMap::new();
    for (file, text) in &files {
        ensure!(!text.trim().is_empty(), "{file}: the file is empty");
        let prefab = ron::from_str(text)
            .map_err(|error| anyhow!("{file}:{}: {}", error.span.start, error.code))?;
        let (name, kind) = check(prefab).with_context(|| file.clone())?;
        if let Some((other, _)) = kinds.insert(name.clone(), (file, kind)) {
            bail!("{other} and {file} both define `{name}`; rename or remove one");
        }
    }
    Ok(Catalog(kinds.into_values().map(|(_, kind)| kind).collect()))
}

/// Checks that a prefab makes sense as a whole, by trying it in a world of its own. Returns its name.
fn check(prefab: Prefab<Game>) -> Result<(String, Kind)> {
    let mut trial = game::new(0, Catalog([].into()));
    let new = trial.instantiate(&prefab);
    let (&first, carried) = new.entities().split_first().context("`entities` is empty")?;
    ensure!(carried.len() <= PACK_SIZE, "a monster carries at most {PACK_SIZE} items");
    for (number, &entity) in (1..).zip(new.entities()) {
        check_entity(&trial, entity, first).with_context(|| format!("entity number {number}"))?;
    }

    let &found = trial.get::<Found>(first).context("entity number 1: it needs a `Found`")?;
    ensure!(
        1 <= found.from && found.from <= found.to && found.to <= DEEPEST,
        "entity number 1: `Found` needs 1 <= `from` <= `to` <= {DEEPEST}"
    );
    let name = trial.get::<Look>(first).expect("it has been checked").name.clone();
    Ok((name, Kind { prefab, found, is_monster: trial.has::<Monster>(first) }))
}

fn check_entity(trial: &Game, entity: Entity, first: Entity) -> Result<()> {
    let (monster, fighter) = (trial.get::<Monster>(entity), trial.get::<Fighter>(entity));
    let is_item = trial.query_filtered::<Entity, IsItem>().contains(entity);
    let packs = trial.relation::<Carries>();
    ensure!(!trial.is_disabled(entity), "it cannot be `disabled`");
    ensure!(trial.has::<Look>(entity), "it needs a `Look`, with a name, a glyph and a colour");
    match (monster, fighter) {
        (Some(monster), Some(fighter)) => {
            ensure!(entity == first, "only the first entity can be a monster");
            ensure!(monster.flees_below <= fighter.health.get(), "`flees_below` is over `health`");
            let unhurt = trial.get::<Wounds>(entity).is_some_and(|wounds| wounds.0 == 0);
            ensure!(unhurt, "`Combat::Wounds` is not for data files to set");
            let unarmed = trial.get(entity) == Some(&Bonus::default());
            ensure!(unarmed, "`Combat::Bonus` is not for data files to set");
        }
        (None, None) => {
            ensure!(is_item, "it needs a `Monster`, a `Usable` or a `Gear`");
            ensure!(packs.targets(entity).len() == 0, "only a monster can carry things");
        }
        _ => bail!("a monster needs both `Monster` and `Combat::Fighter`, and an item neither"),
    }
    ensure!(
        packs.contains(first, entity) == (entity != first),
        "the first entity must list all the others, and only those, under `Relation<Carries>`"
    );
    for (name, _) in trial.entity(entity)?.components() {
        let required = monster.is_some() && REQUIRED.contains(&name);
        ensure!(required || ALLOWED.contains(&name), "`{name}` is not for data files to set");
    }
    Ok(())
}
