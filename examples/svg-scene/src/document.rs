//! A world and its schedule.

use crate::scene::{Attributes, Dom, Scene};
use crate::stages::{self, Canvas, Zoom};
use crate::{Diagnostic, Element, ElementMut, Work, load, warnings};
use ecs::prelude::*;
use tiny_skia::Pixmap;

/// An SVG document that can be edited and rendered, any number of times.
pub struct Document {
    scene: Scene,
    stages: Schedule<Scene>,
    root: Entity,
    load_warnings: Vec<Diagnostic>,
}

impl Document {
    /// Reads a document from its text or its bytes.
    ///
    /// # Errors
    /// If it is not well-formed XML with `<svg>` at its root.
    pub fn parse(source: impl AsRef<[u8]>) -> Result<Self, Diagnostic> {
        let mut scene = Scene::new();
        let (root, load_warnings) = load::load(&mut scene, source.as_ref())?;
        Ok(Self { scene, stages: stages::schedule(), root, load_warnings })
    }

    /// The outermost `<svg>`.
    pub fn root(&self) -> Entity {
        self.root
    }

    /// The first element whose `id` attribute is `id`.
    pub fn find(&self, id: &str) -> Option<Entity> {
        let attributes = self.scene.query::<&Attributes>();
        let mut all = self.scene.tree::<Dom>().subtree(self.root);
        all.find(|&element| attributes.get(element).is_some_and(|a| a.get("id") == Some(id)))
    }

    /// An element, to read it.
    ///
    /// # Errors
    /// If it has been removed.
    pub fn element(&self, element: Entity) -> Result<Element<'_>, NoSuchEntity> {
        self.scene.entity(element).map(Element)
    }

    /// An element, to change it.
    ///
    /// # Errors
    /// If it has been removed.
    pub fn element_mut(&mut self, element: Entity) -> Result<ElementMut<'_>, NoSuchEntity> {
        self.scene.entity_mut(element).map(ElementMut::new)
    }

    /// Sets how many pixels of the picture stand for one of the document.
    pub fn set_zoom(&mut self, zoom: f32) {
        *self.scene.resource_mut() = Zoom(zoom);
    }

    /// Recomputes what depends on the edits since the last call, and returns the picture.
    ///
    /// # Errors
    /// If the picture is empty or needs too much memory. An edit can put that right.
    pub fn render(&mut self) -> Result<&Pixmap, Diagnostic> {
        *self.scene.resource_mut() = Work::default();
        self.stages.run(&mut self.scene).expect("the stages edit only live elements");
        self.scene.resource::<Canvas>().picture.as_ref().map_err(Clone::clone)
    }

    /// What the last render had to do.
    pub fn work(&self) -> Work {
        *self.scene.resource()
    }

    /// What the last render left out of the picture: one warning for each feature, at its first use.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        [self.load_warnings.clone(), warnings::collect(&self.scene, self.root)].concat()
    }
}
