//! Runs the program as a user would. Its output goes to a pipe, so it is headless.

use std::fs;
use std::process::{Command, Output};
use tempfile::TempDir;

/// An empty folder in which to run the program.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn run(&self, arguments: &str) -> Output {
        let mut swarm = Command::new(env!("CARGO_BIN_EXE_swarm"));
        swarm.args(arguments.split_whitespace()).current_dir(&self.0).output().unwrap()
    }

    #[track_caller]
    fn report(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn checksum(&self, arguments: &str) -> u64 {
        let report = self.report(arguments);
        let hex = report.lines().last().unwrap().strip_prefix("checksum: ").unwrap();
        u64::from_str_radix(hex, 16).unwrap()
    }

    #[track_caller]
    fn assert_fails(&self, arguments: &str, message: &str) {
        let output = self.run(arguments);
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(1 | 2)), "{arguments}: {}", output.status);
        assert!(error.starts_with("error: ") && error.contains(message), "{arguments}: {error}");
        assert!(output.stdout.is_empty());
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }
}

#[test]
fn without_a_terminal_it_plays_600_frames_and_reports() {
    let report = Folder::new().report("--entities 50");
    let names: Vec<_> = report.lines().map(|line| line.split_once(": ").unwrap().0).collect();
    assert_eq!(names, ["frame", "entities", "ships lost", "time per frame", "checksum"]);
    assert!(report.starts_with("frame: 600\n"), "{report}");
}

#[test]
fn it_starts_with_as_many_entities_as_asked_for() {
    let folder = Folder::new();
    assert!(folder.report("--frames 0").contains("entities: 100000\n"));
    for entities in [2, 3, 201] {
        let report = folder.report(&format!("--frames 0 --entities {entities}"));
        assert!(report.contains(&format!("entities: {entities}\n")), "{report}");
    }
}

#[test]
fn the_checksum_follows_the_seed_and_the_frame() {
    let folder = Folder::new();
    let checksum = |rest| folder.checksum(&format!("--headless --entities 100 {rest}"));
    let first = checksum("--seed 1 --frames 50");
    assert_eq!(first, checksum("--seed 1 --frames 50"));
    assert_ne!(first, checksum("--seed 2 --frames 50"));
    assert_ne!(first, checksum("--seed 1 --frames 51"));
}

#[test]
fn the_checksum_is_the_same_on_any_number_of_threads() {
    let folder = Folder::new();
    let [one, two, eight] =
        [1, 2, 8].map(|n| folder.checksum(&format!("--entities 1000 --frames 200 --threads {n}")));
    assert_eq!([two, eight], [one; 2]);
}

#[test]
fn a_loaded_battle_ends_as_an_unbroken_one_does() {
    let folder = Folder::new();
    let unbroken = folder.checksum("--entities 500 --frames 600");
    // The second break falls between two sweeps of the radar, which is not saved.
    for (before, after) in [(300, 300), (1, 599)] {
        let saved = folder.checksum(&format!("--entities 500 --frames {before} --save half"));
        assert_eq!(folder.checksum("--load half --frames 0"), saved);
        assert_eq!(folder.checksum(&format!("--load half --frames {after}")), unbroken);
    }
}

/// The first release wrote this file after `--entities 200 --seed 3 --frames 301`. Never replace
/// it: it stands for the saves that users have.
#[test]
fn a_battle_that_the_first_release_saved_loads_and_plays_on() {
    let folder = Folder::new();
    folder.write("old", include_bytes!("first-release.swarm"));
    let loaded = folder.report("--load old --frames 0");
    let as_saved = "frame: 301\nentities: 247\nships lost: 20 blue, 20 red\n";
    assert!(loaded.starts_with(as_saved), "{loaded}");

    // The course of the battle depends on the order of iteration, which a release may change. On
    // any course both fleets lose more ships, and reinforcements keep 200 entities or more in play.
    let later = folder.report("--load old --frames 299");
    let numbers: Vec<u32> = later.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    let [frame, entities, blue_lost, red_lost, ..] = numbers[..] else { panic!("{later}") };
    assert_eq!(frame, 600);
    assert!((200..300).contains(&entities), "{later}");
    assert!(blue_lost > 20 && red_lost > 20, "{later}");
}

#[test]
fn a_save_replaces_the_old_file_whole_and_leaves_no_other() {
    let folder = Folder::new();
    folder.report("--entities 20 --frames 5 --save game");
    let old = folder.read("game");
    fs::hard_link(folder.0.path().join("game"), folder.0.path().join("link")).unwrap();

    folder.report("--load game --frames 5 --save game");
    assert!(folder.report("--load game --frames 0").starts_with("frame: 10\n"));
    assert_eq!(folder.read("link"), old, "the old file was written to");
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 2);
}

#[test]
fn a_place_that_cannot_take_a_save_is_refused_before_the_run() {
    let folder = Folder::new();
    for place in ["missing/game", "missing/", "."] {
        let arguments = format!("--entities 2 --frames {} --save {place}", u64::MAX);
        folder.assert_fails(&arguments, &format!("cannot save to {place}: "));
    }
}

#[test]
fn bad_flags_are_errors_that_name_them() {
    let folder = Folder::new();
    for (arguments, message) in [
        ("--entities 0", "0 is not in 2..="),
        ("--entities 1", "1 is not in 2..="),
        ("--entities 4000000000", "--entities"),
        ("--entities many", "--entities"),
        ("--frames -1", "--frames"),
        ("--threads 0", "--threads"),
        ("--seed", "--seed"),
        ("--sead 1", "--sead"),
        ("--load game --seed 1", "cannot be used with"),
    ] {
        folder.assert_fails(arguments, message);
    }
}

#[test]
fn a_file_that_is_not_a_whole_save_is_an_error_that_says_why() {
    let folder = Folder::new();
    folder.assert_fails("--load missing", "cannot load missing: ");

    folder.report("--entities 20 --frames 5 --save game");
    let save = folder.read("game");
    let mut flipped = save.clone();
    flipped[save.len() / 2] ^= 1;
    let damaged = "the file is truncated or damaged";
    for (bytes, cause) in [
        (&b""[..], "the file is empty"),
        (b"{ \"some\": \"other file\" }", "the file is not from `ecs::save`"),
        (&save[..5], damaged),
        (&save[..save.len() / 2], damaged),
        (&save[..save.len() - 1], damaged),
        (&[&save[..], b"\n"].concat(), damaged),
        (&flipped, damaged),
    ] {
        folder.write("bad", bytes);
        folder.assert_fails("--load bad --save game", &format!("cannot load bad: {cause}"));
    }
    assert_eq!(folder.read("game"), save);
}

#[cfg(target_os = "linux")]
#[test]
fn it_ends_and_saves_once_its_terminal_is_gone() {
    use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
    use std::io::Read;
    use std::time::Duration;

    // It is not the controlling terminal, so no signal tells the program that it has hung up.
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let mut terminal = fs::File::from(openpt(flags).unwrap());
    unlockpt(&terminal).unwrap();
    let end = || ioctl_tiocgptpeer(&terminal, flags).unwrap();
    let folder = Folder::new();
    let mut swarm = Command::new(env!("CARGO_BIN_EXE_swarm"))
        .args(["--entities", "100", "--save", "last"])
        .current_dir(&folder.0)
        .stdin(end())
        .stdout(end())
        .stderr(end())
        .spawn()
        .unwrap();
    terminal.read_exact(&mut [0; 30]).unwrap();
    drop(terminal);

    let has_ended = (0..1200).any(|_| {
        std::thread::sleep(Duration::from_millis(50));
        swarm.try_wait().unwrap().is_some()
    });
    _ = swarm.kill();
    swarm.wait().unwrap();
    assert!(has_ended, "it still runs");
    folder.report("--load last --frames 1");
}

#[test]
fn the_explorer_prints_its_address_and_leaves_the_checksum_alone() {
    let (folder, battle) = (Folder::new(), "--entities 200 --frames 20");
    assert!(
        folder.report(&format!("{battle} --explore")).starts_with("explorer: http://127.0.0.1:")
    );
    assert_eq!(folder.checksum(&format!("{battle} --explore")), folder.checksum(battle));
}
