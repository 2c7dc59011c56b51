//! What one edit costs a large document: to record it, to undo it, and to find it.

use ecs::prelude::*;
use ecs::{AllEntries, Moment, Timeline};
use harness::{Contender, Measure, Row, consuming, with_reset};
use scenarios::Rng;
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Frame([f32; 4]);
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[component(track)]
struct Opacity(f32);
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Label(String);
struct Outline;

world! {
    #[derive(Clone, PartialEq)]
    #[world(serde)]
    struct Document { components { Frame, Opacity, Label, Tree<Outline> } }
}

const SHAPES: usize = 200_000;

struct Editor {
    document: Document,
    /// A copy of the document from before the last edit.
    copy: Document,
    past: Timeline<Document>,
    before: Moment,
    shapes: Vec<Entity>,
    rng: Rng,
    /// Whether the work has been found to be right.
    is_right: bool,
}

impl Editor {
    /// One shape in ten has a label, and the nine after it are its children.
    fn new() -> Self {
        let mut document = Document::new();
        let shape = |n: usize| {
            (
                Frame([n as f32; 4]),
                Opacity(1.0),
                n.is_multiple_of(10).then(|| Label(format!("group {n}"))),
            )
        };
        let shapes = Vec::from_iter((0..SHAPES).map(|n| document.spawn(shape(n))));
        for group in shapes.chunks(10) {
            group[1..]
                .iter()
                .for_each(|&child| document.tree_mut::<Outline>().append(group[0], child).unwrap());
        }
        let mut past = Timeline::new().max_moments(100);
        let before = past.record(&document);
        Self {
            copy: document.clone(),
            document,
            past,
            before,
            shapes,
            rng: Rng(8),
            is_right: false,
        }
    }

    fn edit(&mut self) {
        self.before = self.past.record(&self.document);
        self.copy.clone_from(&self.document);
        let shape = self.shapes[self.rng.below(SHAPES)];
        self.document.get_mut::<Frame>(shape).unwrap().0[0] += 1.0;
    }
}

/// Times `work` after each edit. `check` says, untimed, whether it was done.
fn after_an_edit(name: &str, work: fn(&mut Editor), check: fn(&mut Editor) -> bool) -> Contender {
    let case =
        move || with_reset(Editor::new(), Editor::edit, work, move |editor| check(editor).into());
    Contender::new(name, case).expecting(1)
}

fn cloning() -> Contender {
    let case = || {
        let clone =
            |(document, copy): &mut (Document, Option<Document>)| *copy = Some(document.clone());
        let is_copy = |(document, copy): &mut (Document, Option<Document>)| {
            f64::from(copy.as_ref() == Some(document))
        };
        with_reset((Editor::new().document, None), |(_, copy)| *copy = None, clone, is_copy)
    };
    Contender::new("`clone`", case).expecting(1)
}

pub fn rows() -> Vec<Row> {
    let is_undone = |e: &mut Editor| e.document == e.copy;
    let is_right = |e: &mut Editor| e.is_right;
    let operations = [
        (
            "record",
            "Record one edit",
            after_an_edit("`record`", |e| _ = e.past.record(&e.document), is_recorded),
        ),
        (
            "undo",
            "Undo it",
            after_an_edit(
                "`restore`",
                |e| e.past.restore(e.before, &mut e.document).unwrap(),
                is_undone,
            ),
        ),
        (
            "clone_from",
            "Bring a copy up to date",
            after_an_edit("`clone_from`", |e| e.copy.clone_from(&e.document), is_undone),
        ),
        (
            "diff",
            "Find it",
            after_an_edit("`diff`", |e| e.is_right = e.document.diff(&e.copy).len() == 1, is_right),
        ),
        ("delta", "Make a delta of it", after_an_edit("`delta`", delta, is_right)),
        (
            "checksum",
            "Take a checksum after it",
            after_an_edit("`checksum`", |e| e.is_right = e.document.checksum().is_ok(), is_right),
        ),
    ];
    let row = |(name, about, ours)| {
        Row::new(format!("snapshots/{name}"), about, [ours, cloning()]).at_most(0.01).rounds(10)
    };
    operations.into_iter().map(row).chain([first_checksum(), memory()]).collect()
}

fn delta(editor: &mut Editor) {
    editor.is_right =
        editor.document.delta::<AllEntries>(&editor.copy).changed::<Frame>().len() == 1;
}

/// A save that leaves nothing out is hashed value by value, as any other data is.
fn first_checksum() -> Row {
    let hashing = |name, hash: fn(&Document) -> u64| {
        let case = move || {
            let document = Editor::new().document;
            let expected = hash(&document);
            let run = move |(copy, found): &mut (Document, u64)| *found = hash(copy);
            consuming(
                move || (document.clone(), 0),
                run,
                move |&mut (_, found)| f64::from(found == expected),
            )
        };
        Contender::new(name, case).expecting(1)
    };
    let contenders = [
        hashing("`checksum`", |document| document.checksum().unwrap()),
        hashing("hashing a save", |document| {
            ecs::checksum(&ecs::save_without(document, [])).unwrap()
        }),
    ];
    Row::new("snapshots/first_checksum", "Take a checksum when all has been written", contenders)
        .rounds(10)
}

fn memory() -> Row {
    let one_more = || {
        let record = |e: &mut Editor| _ = e.past.record(&e.document);
        with_reset(Editor::new(), Editor::edit, record, |e| is_recorded(e).into())
    };
    let contenders = [Contender::new("`record`", one_more).expecting(1), cloning()];
    Row::new("snapshots/memory", "The memory for one edit", contenders)
        .measuring(Measure::Heap)
        .at_most(0.01)
}

fn is_recorded(editor: &mut Editor) -> bool {
    let newest = editor.past.moments().next_back().unwrap();
    *editor.past.view(newest).unwrap() == editor.document
}
