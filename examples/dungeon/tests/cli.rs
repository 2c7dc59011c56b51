//! Runs the program as a user would, with its own data files and saves.

use std::fs;
use std::process::{Command, Output};
use tempfile::TempDir;

const GOBLIN: &str = include_str!("../data/goblin.ron");
const SWORD: &str = include_str!("../data/sword.ron");

/// A folder in which to run the program. It holds only an empty folder, `mine`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("mine")).unwrap();
        Self(folder)
    }

    fn run(&self, arguments: &str) -> Output {
        let mut dungeon = Command::new(env!("CARGO_BIN_EXE_dungeon"));
        dungeon.args(arguments.split_whitespace()).current_dir(&self.0).output().unwrap()
    }

    #[track_caller]
    fn checksum(&self, arguments: &str) -> u64 {
        let output = self.run(&format!("--bot {arguments}"));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let report = String::from_utf8(output.stdout).unwrap();
        let hex = report.lines().last().unwrap().strip_prefix("checksum: ").unwrap();
        u64::from_str_radix(hex, 16).unwrap()
    }

    #[track_caller]
    fn assert_fails(&self, arguments: &str, message: &str) {
        let output = self.run(arguments);
        let error = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{message}: {error}");
        assert!(error.starts_with("error: ") && error.contains(message), "{message}: {error}");
        assert!(output.stdout.is_empty());
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }
}

#[test]
fn the_seed_decides_the_game() {
    let folder = Folder::new();
    let [a, again, b] = [1, 1, 2].map(|seed| folder.checksum(&format!("--seed {seed} --turns 60")));
    assert_eq!(a, again);
    assert_ne!(a, b);
}

#[test]
fn every_file_of_the_data_folder_is_embedded() {
    let folder = Folder::new();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/data")).unwrap() {
        let file = file.unwrap();
        folder
            .write(&format!("mine/{}", file.file_name().display()), fs::read(file.path()).unwrap());
    }
    assert_eq!(folder.checksum("--turns 9 --data mine"), folder.checksum("--turns 9"));
}

#[test]
fn a_save_carries_its_seed_and_data() {
    let folder = Folder::new();
    folder.write("mine/goblin.ron", GOBLIN);
    let unbroken = folder.checksum("--seed 3 --data mine --turns 200");
    folder.checksum("--seed 3 --data mine --turns 20 --save half");
    assert_eq!(folder.checksum("--seed 3 --data mine --turns 180 --load half"), unbroken);

    folder.write("mine/sword.ron", SWORD);
    assert_eq!(folder.checksum("--turns 180 --load half --save half"), unbroken);
    assert_eq!(folder.checksum("--turns 0 --load half"), unbroken);
    folder.assert_fails("--bot --load half --data mine", "half holds other monsters and items");
    folder.assert_fails("--bot --load half --seed 4", "half has the seed 3");
}

#[test]
fn files_as_editors_save_them_give_the_same_game() {
    let play = |files: &[(&str, &[u8])]| {
        let folder = Folder::new();
        files.iter().for_each(|(name, bytes)| folder.write(&format!("mine/{name}"), bytes));
        folder.checksum("--data mine --turns 5")
    };
    let clean = play(&[("goblin.ron", GOBLIN.as_bytes())]);
    let windows = format!("\u{feff}{GOBLIN}\n\n/* mine */ // é").replace('\n', "\r\n");
    let utf16 = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(play(&[("GOBLIN.RON", windows.as_bytes())]), clean);
    assert_eq!(play(&[("goblin.ron", &utf16)]), clean);

    let litter = ["a.ron~", "#a.ron#", ".#a.ron", "._a.ron", ".a.ron.swp", "a.ron.bak", "notes.md"];
    let mut files = Vec::from_iter(litter.map(|name| (name, b"junk".as_slice())));
    files.push(("a.ron", GOBLIN.as_bytes()));
    assert_eq!(play(&files), clean);
}

#[test]
fn a_mistake_in_a_file_is_named_with_its_place() {
    let folder = Folder::new();
    for (right, wrong, place, cause) in [
        ("\"Monster\"", "\"Monstr\"", "9:18", "the nearest is `Monster`"),
        ("attack: 3", "atack: 3", "10:48", "`atack`"),
        ("health: 8", "health: 0", "10:45", "nonzero"),
        ("health: 8,", "health: 8", "10:47", "comma"),
        (" glyph: 'g',", "", "7:55", "`glyph`"),
        ("'g'", "' '", "7:51", "a glyph must be visible"),
        ("'g'", "'鬼'", "7:51", "one cell wide"),
        ("\"goblin\"", "\"\"", "7:33", "a name must be"),
        ("Green", "Grene", "7:62", "`Grene`"),
        ("\"Monster\"", "\"Gear\": (), \"Monster\"", "9:30", "exclude each other"),
    ] {
        folder.write("mine/a.ron", GOBLIN.replace(right, wrong));
        folder.assert_fails("--bot --data mine", &format!("a.ron:{place}: "));
        folder.assert_fails("--bot --data mine", cause);
    }
}

#[test]
fn data_that_makes_no_sense_is_refused() {
    let folder = Folder::new();
    folder.assert_fails("--bot --data mine", "there are no .ron files in mine");
    folder.assert_fails("--bot --data absent", "cannot read absent");
    for (text, message) in [
        (String::new(), "a.ron: the file is empty"),
        ("(version: 1, entities: [])".into(), "a.ron: `entities` is empty"),
        (SWORD.replace("\"Look\"", "//"), "a.ron: entity number 1: it needs a `Look`"),
        (SWORD.replace("\"Found\"", "//"), "it needs a `Found`"),
        (SWORD.replace("\"Gear\"", "//"), "it needs a `Monster`, a `Usable` or a `Gear`"),
        (SWORD.replace("to: 6", "to: 2"), "`from` <= `to`"),
        (SWORD.replace("\"Gear\"", "\"Hero\": (), \"Gear\""), "`Hero` is not for data files"),
        (GOBLIN.replace("\"Combat::Fighter\"", "//"), "a monster needs both"),
        (
            GOBLIN.replace("\"Monster", "\"Combat::Wounds\": (9), \"Monster"),
            "is not for data files",
        ),
        (
            GOBLIN.replace("\"Monster", "\"Combat::Bonus\": (attack: 5, defence: 0), \"Monster"),
            "`Combat::Bonus` is not for data files",
        ),
        (GOBLIN.replace("below: 4", "below: 9"), "`flees_below` is over `health`"),
        (GOBLIN.replace("targets", "//"), "entity number 2: the first entity must list"),
        (SWORD.to_owned() + &" ".repeat(64 << 10), "over the limit of 64 KiB"),
    ] {
        folder.write("mine/a.ron", text);
        folder.assert_fails("--bot --data mine", message);
    }
    folder.write("mine/a.ron", b"// caf\xe9");
    folder.assert_fails("--bot --data mine", "not UTF-8");
    folder.write("mine/a.ron", SWORD);
    folder.write("mine/a - Copy.ron", SWORD);
    folder.assert_fails("--bot --data mine", "both define `sword`");
    folder.write("mine/b.ron.txt", GOBLIN);
    folder.assert_fails("--bot --data mine", "remove `.txt`");
}

#[test]
fn a_damaged_or_foreign_save_is_neither_loaded_nor_overwritten() {
    let folder = Folder::new();
    folder.checksum("--turns 5 --save good");
    let good = folder.read("good");
    let mut flipped = good.clone();
    flipped[good.len() / 2] ^= 1;
    for (bytes, message) in [
        (flipped, "truncated or damaged"),
        (good[..good.len() - 1].to_vec(), "truncated or damaged"),
        ([&good[..], b"!"].concat(), "more follows its end"),
        (b"Dear diary".to_vec(), "not from `ecs::save`"),
        (vec![0; 5 << 20], "over 4 MiB"),
    ] {
        folder.write("bad", &bytes);
        folder.assert_fails("--bot --load bad", message);
        folder.assert_fails("--bot --save bad", message);
        assert!(folder.read("bad") == bytes);
    }
    folder.assert_fails("--bot --save mine", "not a regular file");
    folder.assert_fails("--bot --save absent/game", "cannot save to absent/game");
}

#[test]
fn without_a_terminal_it_points_to_the_bot() {
    Folder::new().assert_fails("", "needs a terminal; --bot plays without one");
}
