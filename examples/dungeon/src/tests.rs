//! Tests of the rules. Those of the command line and of files are in `tests/`.

use crate::game::combat::{Fighter, Wounds};
use crate::game::grid::{Map, Tile};
use crate::game::hero::{Hero, Key, Progress};
use crate::game::items::Carries;
use crate::game::levels::{DEEPEST, Stairs};
use crate::game::log::Log;
use crate::game::modes::Mode;
use crate::game::monsters::{Asleep, Fleeing, Hunting, Monster};
use crate::play::Play;
use crate::{bot, data, game, save};
use ecs::prelude::*;
use std::collections::BTreeSet;

fn start(seed: u64) -> Play {
    let mut play = Play::new(game::new(seed, data::embedded().unwrap()));
    play.press(Key::Play).unwrap();
    play
}

fn run(play: &mut Play, turns: u32) {
    (0..turns).for_each(|_| bot::take_turn(play).unwrap());
}

fn checksum(play: &Play) -> u64 {
    play.game.checksum().unwrap()
}

fn hero(play: &Play) -> (Entity, Tile) {
    let heroes = play.game.query_filtered::<(Entity, &Tile), With<Hero>>();
    heroes.single().map(|(hero, &tile)| (hero, tile)).unwrap()
}

fn progress(play: &Play) -> Progress {
    play.game.resource::<Progress>().clone()
}

/// Keeps the hero at death's door until a monster strikes.
fn perish(play: &mut Play) {
    while play.mode() == Mode::Playing {
        play.game.insert(hero(play).0, Wounds(29)).unwrap();
        let hunted = play.game.query::<&Hunting>().count() > 0;
        if hunted {
            play.press(Key::Wait).unwrap()
        } else {
            run(play, 1)
        }
        assert!(progress(play).turn < 500);
    }
}

#[test]
fn a_resumed_game_ends_as_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game");
    for seed in 0..4 {
        let (mut unbroken, mut resumed) = (start(seed), start(seed));
        for turns in [0, 1, 17, 90, 142] {
            save::store(&resumed.game, &file).unwrap();
            resumed = Play::new(save::load(&file).unwrap());
            run(&mut unbroken, turns);
            run(&mut resumed, turns);
            assert_eq!(checksum(&resumed), checksum(&unbroken), "seed {seed}");
        }
    }
}

#[test]
fn undo_restores_each_earlier_checksum_and_play_then_repeats() {
    let mut play = start(1);
    let mut earlier = Vec::new();
    while progress(&play).depth == 1 {
        earlier.push(checksum(&play));
        run(&mut play, 1);
    }
    let (end, turns) = (checksum(&play), progress(&play).turn);
    for expected in earlier.into_iter().rev() {
        assert!(play.undo());
        assert_eq!(checksum(&play), expected);
    }
    assert!(!play.undo());
    run(&mut play, turns);
    assert_eq!(checksum(&play), end);
}

#[test]
fn the_bot_meets_every_level_and_state_and_uses_its_pack() {
    let mut play = start(0);
    // The bot loses most games. A hero who cannot die takes the dice out of whether it gets to the end.
    let id = hero(&play).0;
    play.game.get_mut::<Fighter>(id).unwrap().health = 10_000.try_into().unwrap();
    let (mut depths, mut states, mut said) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    for _ in 0..2000 {
        let before = progress(&play);
        run(&mut play, 1);
        if play.mode() == Mode::Won {
            break;
        }
        let (game, after) = (&play.game, progress(&play));
        assert_eq!(after.turn, before.turn + 1, "a turn was wasted");
        depths.insert(after.depth);
        states.extend(
            game.query::<(&Monster, Has<Asleep>, Has<Hunting>, Has<Fleeing>)>()
                .iter()
                .map(|(_, asleep, hunting, fleeing)| (asleep, hunting, fleeing)),
        );
        said.extend(game.resource::<Log>().lines.iter().cloned());
    }
    assert_eq!(play.mode(), Mode::Won);
    assert!(depths.into_iter().eq(1..=DEEPEST));
    assert_eq!(states, [(true, false, false), (false, true, false), (false, false, true)].into());
    for deed in ["You pick up the dagger", "You use", "You drop", "You kill"] {
        assert!(said.iter().any(|line| line.starts_with(deed)), "{deed}");
    }
}

#[test]
fn a_level_waits_as_it_was_left_and_the_pack_comes_along() {
    let mut play = start(1);
    while progress(&play).depth == 1 {
        run(&mut play, 1);
    }
    assert!(play.undo());
    let things = |play: &Play| {
        BTreeSet::from_iter(play.game.query::<(Entity, &Tile)>().iter().map(|(id, &at)| (id, at)))
    };
    let (first, (hero, _)) = (things(&play), hero(&play));

    play.press(Key::Climb(Stairs::Down)).unwrap();
    assert!(first.iter().all(|&(id, _)| play.game.is_disabled(id) != (id == hero)));
    let pack = Vec::from_iter(play.game.relation::<Carries>().targets(hero));
    assert!(!pack.is_empty() && pack.iter().all(|&item| !play.game.is_disabled(item)));
    assert_eq!(play.game.query::<&Map>().count(), 1);

    play.press(Key::Climb(Stairs::Up)).unwrap();
    // The monsters have had the one turn that the climb back took.
    assert_eq!(things(&play).len(), first.len());
    for ((id, now), (old_id, then)) in things(&play).into_iter().zip(first) {
        let stepped = play.game.has::<Monster>(id) && then.neighbours().any(|tile| tile == now);
        assert!(id == old_id && (now == then || stepped));
    }
}

#[test]
fn keys_pressed_in_the_menu_never_reach_the_hero() {
    let mut play = start(0);
    for key in [Key::Menu, Key::Wait, Key::Wait, Key::Play, Key::Wait] {
        play.press(key).unwrap();
    }
    // A `Wait` that had been kept would have taken a turn of its own, on leaving the menu.
    assert_eq!((play.mode(), progress(&play).turn), (Mode::Playing, 1));
}

#[test]
fn keys_that_achieve_nothing_take_no_turn() {
    let mut play = start(0);
    for key in [Key::Take, Key::Use(0), Key::Drop(8), Key::Climb(Stairs::Up), Key::NewGame] {
        play.press(key).unwrap();
    }
    assert_eq!((play.mode(), progress(&play).turn, progress(&play).game), (Mode::Playing, 0, 1));
}

#[test]
fn death_can_be_undone_or_followed_by_a_new_game() {
    let mut play = start(0);
    perish(&mut play);
    assert_eq!((play.mode(), play.is_under_way()), (Mode::Dead, false));
    assert!(play.undo());
    assert_eq!(play.mode(), Mode::Playing);

    perish(&mut play);
    let (dead, _) = hero(&play);
    play.press(Key::Play).unwrap();
    let Progress { game, turn, depth, kills } = progress(&play);
    assert_eq!((play.mode(), game, turn, depth, kills), (Mode::Playing, 2, 0, 1, 0));
    assert!(!play.game.contains(dead));
}
