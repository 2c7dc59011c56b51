//! Elements, as thin wrappers over entity handles.
//!
//! No setter knows what depends on it. It writes a tracked component, and the stages find the rest.

use crate::kinds::{Any, ElementKind, Style};
use crate::scene::{Attributes, Dom, Kind, Root, Scene, Tag, Text};
use ecs::TreeError;
use ecs::prelude::*;
use std::fmt;
use std::marker::PhantomData;
use tiny_skia::{ColorU8, Transform};

/// An element of a [`Document`](crate::Document).
#[derive(Clone, Copy)]
pub struct Element<'d>(pub(crate) EntityRef<'d, Scene>);

impl<'d> Element<'d> {
    /// The id by which the document knows the element.
    pub fn entity(self) -> Entity {
        self.0.id()
    }

    /// The tag's name. One of another namespace reads `{namespace}name`.
    pub fn name(self) -> &'d str {
        self.0.get::<Tag>().map_or("", |tag| &tag.name)
    }

    /// An attribute's value.
    pub fn attribute(self, name: &str) -> Option<&'d str> {
        self.0.get::<Attributes>()?.get(name)
    }

    /// The names and values of the attributes.
    pub fn attributes(self) -> impl Iterator<Item = (&'d str, &'d str)> {
        let all = self.0.get::<Attributes>().into_iter().flat_map(|attributes| &attributes.0);
        all.map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The content of a `<style>`.
    pub fn css(self) -> Option<&'d str> {
        self.0.get::<Text>().map(|text| text.0.as_str())
    }

    /// The elements directly inside this one, in order.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let scene = self.0.world();
        let children = scene.tree::<Dom>().children(self.0.id());
        children.filter_map(|child| scene.entity(child).ok().map(Self))
    }
}

/// An element that can be changed. `K` is one of the [`kinds`](crate::kinds), and adds its setters.
pub struct ElementMut<'d, K = Any>(EntityMut<'d, Scene>, PhantomData<K>);

impl<'d, K> ElementMut<'d, K> {
    pub(crate) fn new(handle: EntityMut<'d, Scene>) -> Self {
        Self(handle, PhantomData)
    }

    /// The id by which the document knows the element.
    pub fn entity(&self) -> Entity {
        self.0.id()
    }

    /// This element with the setters of `T`, if it is one.
    pub fn cast<T: ElementKind>(self) -> Option<ElementMut<'d, T>> {
        (Element(self.0.as_read_only()).name() == T::NAME).then(|| ElementMut::new(self.0))
    }

    /// Sets an attribute. Setting the value that it has is no change.
    pub fn set_attribute(&mut self, name: &str, value: impl fmt::Display) -> &mut Self {
        let value = value.to_string();
        if let Some(mut attributes) = self.0.get_mut::<Attributes>()
            && attributes.get(name) != Some(&value)
        {
            attributes.0.insert(name.to_owned(), value);
        }
        self
    }

    /// Removes an attribute, if the element has it.
    pub fn remove_attribute(&mut self, name: &str) -> &mut Self {
        if let Some(mut attributes) = self.0.get_mut::<Attributes>()
            && attributes.get(name).is_some()
        {
            attributes.0.remove(name);
        }
        self
    }

    /// Sets the `fill` attribute.
    pub fn set_fill(&mut self, colour: ColorU8) -> &mut Self {
        let rgba = [colour.red(), colour.green(), colour.blue(), colour.alpha()];
        self.set_attribute("fill", format_args!("#{:08x}", u32::from_be_bytes(rgba)))
    }

    /// Sets the `opacity` attribute.
    pub fn set_opacity(&mut self, opacity: f32) -> &mut Self {
        self.set_attribute("opacity", opacity)
    }

    /// Sets the `transform` attribute.
    pub fn set_transform(&mut self, transform: Transform) -> &mut Self {
        let Transform { sx, ky, kx, sy, tx, ty } = transform;
        self.set_attribute("transform", format_args!("matrix({sx} {ky} {kx} {sy} {tx} {ty})"))
    }

    /// Adds an element after this one's children, and returns it.
    pub fn append(&mut self, name: &str) -> ElementMut<'_> {
        let parent = self.entity();
        let scene = self.0.world_mut();
        let child = scene.spawn_element(Some(parent), name, Kind::of(name));
        ElementMut::new(scene.entity_mut(child).expect("it is new"))
    }

    /// Makes this element the last child of `parent`.
    ///
    /// # Errors
    /// If `parent` has been removed, or is this element or inside it.
    pub fn move_into(&mut self, parent: Entity) -> Result<(), EditError> {
        let element = self.entity();
        self.0.world_mut().tree_mut::<Dom>().append(parent, element).map_err(EditError::Move)
    }

    /// Puts this element just before `sibling`, and so beneath it in the picture.
    ///
    /// # Errors
    /// If `sibling` has been removed, is the root, or is inside this element.
    pub fn move_before(&mut self, sibling: Entity) -> Result<(), EditError> {
        let element = self.entity();
        let mut tree = self.0.world_mut().tree_mut::<Dom>();
        tree.insert_before(sibling, element).map_err(EditError::Move)
    }

    /// Removes this element and all that is inside it.
    ///
    /// # Errors
    /// If it is the root.
    pub fn remove(self) -> Result<(), EditError> {
        if self.0.has::<Root>() {
            return Err(EditError::RemoveRoot);
        }
        self.0.despawn().expect("a handle's element is alive");
        Ok(())
    }
}

impl ElementMut<'_, Style> {
    /// Replaces the rules.
    pub fn set_css(&mut self, css: &str) -> &mut Self {
        if let Some(mut text) = self.0.get_mut::<Text>() {
            text.set_if_neq(Text(css.to_owned()));
        }
        self
    }
}

/// Why an edit was refused. The document is unchanged.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum EditError {
    /// The element cannot go there.
    Move(TreeError),
    /// A document keeps its root.
    RemoveRoot,
}

impl fmt::Display for EditError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Move(error) => error.fmt(f),
            Self::RemoveRoot => f.write_str("the root element cannot be removed"),
        }
    }
}

impl std::error::Error for EditError {}
