use super::{Fire, Spark, fire};
use ecs::prelude::*;
use ecs::reflect::Value;
use ecs_explorer::{Recording, desync};

/// Twelve frames. In the one that is `spoilt`, a system nudges the newest spark, which it returns.
fn play(spoilt: u32) -> (Recording<Fire>, Option<Entity>) {
    let ((mut world, mut frame), (sender, nudged)) = (fire(), std::sync::mpsc::channel());
    let mut number = 0;
    let nudge = move |mut sparks: Query<(Entity, &mut Spark)>| {
        number += 1;
        if let Some((entity, mut spark)) = sparks.iter_mut().last().filter(|_| number == spoilt) {
            spark.heat[1] = 2.5;
            sender.send(entity).unwrap();
        }
    };
    frame.add(nudge).named("nudge");
    let mut recording = Recording::new(&world);
    (0..12).for_each(|_| recording.run(&mut frame, &mut world).unwrap());
    (recording, nudged.try_recv().ok())
}

fn file() -> Vec<u8> {
    let mut file = Vec::new();
    play(0).0.save(&mut file).unwrap();
    file
}

#[test]
fn a_desync_has_its_frame_system_entity_and_field() {
    assert_eq!(desync(&mut play(0).0, &mut play(0).0), None);
    let (mut spoilt, entity) = play(7);
    let found = desync(&mut play(0).0, &mut spoilt).unwrap();
    assert_eq!(
        (found.frame, found.system.as_deref(), found.entity),
        (7, Some("frame/nudge"), entity)
    );
    assert_eq!(
        (&*found.field, found.values),
        ("heat.1", [2.0, 2.5].map(|heat| Some(Value::F32(heat))))
    );
}

#[test]
fn a_file_is_compared_without_the_fields_that_serde_skips() {
    let mut loaded = Recording::<Fire>::load(&file()[..]).unwrap();
    assert_eq!(desync(&mut play(0).0, &mut loaded), None);
    let (mut spoilt, entity) = play(7);
    let found = desync(&mut spoilt, &mut loaded).unwrap();
    assert_eq!(
        (found.frame, found.system, found.entity, &*found.field),
        (7, None, entity, "heat.1")
    );
}

#[test]
fn a_file_that_is_damaged_or_of_another_kind_is_refused() {
    let file = file();
    let error = |bytes: &[u8]| Recording::<Fire>::load(bytes).unwrap_err().to_string();
    assert!(
        error(b"").contains("not a recording") && error(&file[32..]).contains("not a recording")
    );
    for length in [16, 20, 40, file.len() - 8, file.len() - 1] {
        assert_eq!(error(&file[..length]), "the recording is cut short");
    }
    let changed =
        |place: usize, byte: u8| error(&[&file[..place], &[byte], &file[place + 1..]].concat());
    assert_eq!(changed(16, 5), "frame 1 of the recording is out of order");
    assert_eq!(changed(31, 0x7f), "the recording is cut short");
    assert!(changed(80, !file[80]).starts_with("frame 0 of the recording: "));
}

#[test]
fn a_file_of_version_1_opens_with_all_its_frames() {
    world! { #[derive(Clone, PartialEq)] #[world(serde)] struct Dice { resources { u64 } } }

    let play = |last_roll: u64| {
        let (mut world, mut frame) = (Dice::new(), Schedule::new("frame"));
        frame.add(move |mut dice: ResMut<u64>| *dice += if *dice == 2 { last_roll } else { 1 });
        let mut recording = Recording::new(&world);
        (0..3).for_each(|_| recording.run(&mut frame, &mut world).unwrap());
        recording
    };
    let file = &std::fs::read("tests/golden/v1.recording").unwrap()[..];
    let mut loaded = Recording::<Dice>::load(file).unwrap();
    assert_eq!(desync(&mut play(1), &mut loaded), None);
    let found = desync(&mut play(6), &mut loaded).unwrap();
    assert_eq!((found.frame, found.values), (3, [8, 3].map(|sum| Some(Value::Unsigned(sum)))));
}
