//! The picture, and above it a layer for each translucent element that is being drawn.

use super::shape::Shape;
use tiny_skia::{IntRect, Pixmap, PixmapPaint, Rect, Transform};

/// The most pixels in a picture: 256 MiB. Its open layers may take twice as many again.
const MAX_PIXELS: u64 = 8192 * 8192;
const MAX_SIDE: u32 = 32_767;

pub struct Layers {
    picture: Pixmap,
    open: Vec<Layer>,
    /// How many more pixels the layers may take.
    budget: u64,
}

struct Layer {
    depth: usize,
    opacity: f32,
    /// The pixels and where they lie in the picture, unless nothing on the layer can be seen.
    surface: Option<(Pixmap, IntRect)>,
}

fn pixels(area: IntRect) -> u64 {
    u64::from(area.width()) * u64::from(area.height())
}

impl Layers {
    pub fn new(size @ [width, height]: [f32; 2]) -> Result<Self, String> {
        if !(width > 0.0 && height > 0.0) {
            return Err(format!("the picture is empty: its size is {width} by {height}"));
        }
        let [w, h] = size.map(|side| side.ceil() as u32);
        let fits = w.max(h) <= MAX_SIDE && u64::from(w) * u64::from(h) <= MAX_PIXELS;
        let picture = fits.then(|| Pixmap::new(w, h)).flatten().ok_or_else(|| {
            format!(
                "the picture is too large: its size is {width} by {height}, and the limits are \
                 {MAX_SIDE} pixels a side and {MAX_PIXELS} in all"
            )
        })?;
        Ok(Self { picture, open: Vec::new(), budget: 2 * MAX_PIXELS })
    }

    /// Starts a layer for the element at `depth`, whose content stays within `bounds`.
    pub fn open(&mut self, depth: usize, opacity: f32, bounds: Option<Rect>) -> Result<(), String> {
        let visible = self.top().filter(|_| opacity > 0.0).map(|(_, area)| area.to_rect());
        let area = visible.zip(bounds).and_then(|(a, b)| a.intersect(&b)?.round_out());
        self.budget = (self.budget.checked_sub(area.map_or(0, pixels)))
            .ok_or("too many large elements with `opacity` are nested here to fit in memory")?;
        let surface = area.and_then(|area| Some((Pixmap::new(area.width(), area.height())?, area)));
        self.open.push(Layer { depth, opacity, surface });
        Ok(())
    }

    /// Returns `false` if the shape could be seen, but is beyond the rasteriser.
    pub fn draw(&mut self, shape: &Shape) -> bool {
        if let Some((pixmap, area)) = self.top()
            && shape.bounds.intersect(&area.to_rect()).is_some()
        {
            return shape.draw(pixmap, area.x(), area.y());
        }
        true
    }

    /// Blends the layers of the elements at `depth` and deeper into what is beneath them.
    pub fn close_from(&mut self, depth: usize) {
        while let Some(Layer { opacity, surface, .. }) = self.open.pop_if(|top| top.depth >= depth)
        {
            if let Some((pixmap, area)) = surface
                && let Some((beneath, origin)) = self.top()
            {
                let (x, y) = (area.x() - origin.x(), area.y() - origin.y());
                let paint = PixmapPaint { opacity, ..PixmapPaint::default() };
                beneath.draw_pixmap(x, y, pixmap.as_ref(), &paint, Transform::identity(), None);
                self.budget += pixels(area);
            }
        }
    }

    pub fn finish(mut self) -> Pixmap {
        self.close_from(0);
        self.picture
    }

    fn top(&mut self) -> Option<(&mut Pixmap, IntRect)> {
        match self.open.last_mut() {
            Some(layer) => layer.surface.as_mut().map(|(pixmap, area)| (pixmap, *area)),
            None => {
                let area = IntRect::from_xywh(0, 0, self.picture.width(), self.picture.height())?;
                Some((&mut self.picture, area))
            }
        }
    }
}
