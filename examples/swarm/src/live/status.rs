//! The line under the picture.

use super::field::{BURNING, FLEETS, SHOT, STUNNED, colour};
use crate::battle::effects::{Burning, Stunned};
use crate::battle::fleets::Fleet;
use crate::battle::weapons::Shot;
use crate::battle::{Battle, Frame};
use ecs::prelude::*;
use glam::Vec3;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use ratatui::widgets::Widget;
use std::time::Duration;

pub struct Status<'a> {
    pub battle: &'a Battle,
    pub frame_time: Duration,
    pub paused: bool,
}

impl Widget for Status<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let battle = self.battle;
        let mut ships = [0; 2];
        battle.query::<&Fleet>().for_each(|&fleet| ships[fleet as usize] += 1);
        let tally = |count: usize, name: &str, light: Vec3| {
            format!("  {count:>5} {name}").fg(colour(light * 3.0))
        };
        let milliseconds = self.frame_time.as_secs_f64() * 1e3;

        // What matters most comes first, as a narrow terminal cuts off the rest.
        let line = Line::from(vec![
            format!(" {} entities  {milliseconds:.2} ms/frame", battle.len()).bold(),
            format!("  q quit  r rewind  space {}", if self.paused { "play " } else { "pause" })
                .gray(),
            format!("  frame {:<5}", battle.resource::<Frame>().0).into(),
            tally(ships[0], "blue", FLEETS[0]),
            tally(ships[1], "red", FLEETS[1]),
            tally(battle.query::<&Shot>().count(), "shots", SHOT),
            tally(battle.query::<&Burning>().count(), "burning", BURNING),
            tally(battle.query::<&Stunned>().count(), "stunned", STUNNED),
        ]);
        line.fg(Color::White).bg(Color::Black).render(area, buffer);
    }
}
