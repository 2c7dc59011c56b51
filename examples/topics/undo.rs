//! An editor's undo and redo. What is undone comes back with its ids, its components and its place in the tree.

use ecs::prelude::*;
use ecs::{Moment, Timeline};

/// Marks the tree.
struct Scene;

#[derive(Component, Clone)]
struct Label(&'static str);

world! {
    #[derive(Clone)]
    struct Document {
        components { Label, Tree<Scene> }
    }
}

struct Editor {
    document: Document,
    past: Timeline<Document>,
    now: Moment,
}

impl Editor {
    fn edit(&mut self, change: impl FnOnce(&mut Document)) {
        change(&mut self.document);
        self.past.forget_after(self.now); // what was undone can no longer be redone
        self.now = self.past.record(&self.document);
    }

    fn undo(&mut self) {
        let earlier = self.past.moments().rfind(|&moment| moment < self.now);
        self.go_to(earlier);
    }

    fn redo(&mut self) {
        let later = self.past.moments().find(|&moment| moment > self.now);
        self.go_to(later);
    }

    fn go_to(&mut self, moment: Option<Moment>) {
        self.now = moment.unwrap_or(self.now);
        self.past.restore(self.now, &mut self.document).unwrap();
    }
}

fn main() {
    let (mut document, mut past) = (Document::new(), Timeline::new().max_moments(1_000));
    let [page, title] = ["page", "title"].map(|label| document.spawn(Label(label)));
    document.tree_mut::<Scene>().append(page, title).unwrap();
    let now = past.record(&document);
    let mut editor = Editor { document, past, now };

    editor.edit(|document| document.despawn(page).unwrap());
    println!("deleted: {} entities", editor.document.len());
    editor.undo();
    println!("undone: {:?}", editor.document.get::<Label>(title).map(|label| label.0));
    assert!(editor.document.tree::<Scene>().children(page).eq([title]));
    editor.redo();
    println!("redone: {} entities", editor.document.len());
    assert!(editor.document.is_empty());
}

#[test]
fn a_deletion_is_undone_and_redone() {
    main();
}
