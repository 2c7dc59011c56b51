//! Drawing the game. It only reads the world.

use crate::game::Game;
use crate::game::combat::{Bonus, Fighter, Wounds};
use crate::game::grid::{HEIGHT, Map, Tile, WIDTH};
use crate::game::hero::{Hero, Progress};
use crate::game::items::Carries;
use crate::game::log::{self, Log};
use crate::game::look::{Colour, Look};
use crate::game::modes::Mode;
use crate::game::monsters::{Asleep, Fleeing, Monster};
use crate::play::Play;
use ecs::prelude::*;
use ratatui::prelude::*;
use ratatui::widgets::{Paragraph, Wrap};

const COLUMNS: u16 = 80;
const ROWS: u16 = HEIGHT as u16 + log::LINES as u16 + 1;

const MENU: &str = "
  D U N G E O N

  Fetch the amulet (*) from the deepest level, and bring it back up.

  arrows, h j k l   walk, or attack what is in the way
  y u b n           the same, diagonally
  . or space        wait a turn
  < >               take the stairs that you stand on
  g                 pick up an item; your best weapon and armour work at once
  1 to 9            use an item
  d, then 1 to 9    drop an item
  z                 undo a turn
  Tab               let the bot play a turn
  Esc               this menu";

pub fn fits(area: Rect) -> bool {
    area.width >= COLUMNS && area.height >= ROWS
}

pub fn draw(screen: &mut Frame, play: &Play, notice: &str) {
    let (game, area) = (&play.game, screen.area());
    let wrapped = |text: String| Paragraph::new(text).wrap(Wrap { trim: true });
    if !fits(area) {
        let text = format!("Enlarge the terminal to {COLUMNS} by {ROWS}, or press q to quit.");
        return screen.render_widget(wrapped(text), area);
    }
    let [top, messages, bottom] =
        Layout::vertical([HEIGHT as u16, log::LINES as u16, 1]).areas(area);
    let [left, right] =
        Layout::horizontal([WIDTH as u16 + 1, COLUMNS - WIDTH as u16 - 1]).areas(top);

    let keys = match play.mode() {
        Mode::Menu => "Enter play   N new game   S save   L load   q quit".reversed(),
        Mode::Playing => "g get   1-9 use   d drop   z undo   S save   Esc menu and help".dim(),
        Mode::Dead => "YOU HAVE DIED.   Enter new game   z undo   L load   q quit".white().on_red(),
        Mode::Won => "YOU HAVE WON!   Enter new game   q quit".black().on_green(),
    };
    screen.render_widget(keys, bottom);
    if play.mode() == Mode::Menu {
        screen.render_widget(Text::from(MENU), top);
    } else {
        screen.render_widget(level(game), left);
        screen.render_widget(status(game), right);
    }
    if !notice.is_empty() {
        screen.render_widget(wrapped(notice.into()).yellow(), messages);
    } else if play.mode() != Mode::Menu {
        screen.render_widget(news(game.resource()), messages);
    }
}

fn level(game: &Game) -> Text<'static> {
    let Ok(map) = game.query::<&Map>().into_single() else { return Text::default() };
    let tile = |tile| {
        let cell = map.cell(tile);
        // Creatures cover what they stand on, and show only while in view.
        let things = game.index::<Tile>().get(&tile);
        let shown = things.filter(|&id| cell.in_view || !game.has::<Fighter>(id));
        match shown.max_by_key(|&id| game.has::<Fighter>(id)).and_then(|id| game.get(id)) {
            _ if !cell.known => Span::raw(" "),
            Some(look) => glyph(look),
            None if cell.in_view => Span::raw(if cell.floor { "." } else { "#" }),
            None => Span::raw(if cell.floor { "." } else { "#" }).dark_gray(),
        }
    };
    (0..HEIGHT).map(|y| Line::from_iter((0..WIDTH).map(|x| tile(Tile(x, y))))).collect()
}

/// The hero, the pack and the monsters in view.
fn status(game: &Game) -> Text<'static> {
    let heroes = game.query_filtered::<(Entity, &Fighter, &Wounds, &Bonus), With<Hero>>();
    let Ok((hero, fighter, wounds, bonus)) = heroes.single() else { return Text::default() };
    let Progress { turn, depth, .. } = game.resource();
    let health = format!("Health {}/{}", fighter.health_left(wounds), fighter.health);
    let mut text = Text::from(format!("Level {depth}   Turn {turn}"));
    text.push_line(if fighter.health_left(wounds) < wounds.0 {
        health.red()
    } else {
        health.green()
    });
    text.push_line(format!("Attack {}+{}", fighter.attack, bonus.attack));
    text.push_line(format!("Defence {}+{}", fighter.defence, bonus.defence));

    let pack = game.relation::<Carries>().targets(hero).filter_map(|item| game.get::<Look>(item));
    for (number, look) in (1..).zip(pack) {
        text.push_line(
            format!("{number} ").dim() + glyph(look) + Span::raw(format!(" {}", look.name)),
        );
    }
    text.push_line("");
    let monsters =
        game.query_filtered::<(Entity, &Tile, &Look, &Fighter, &Wounds), With<Monster>>();
    for (id, &tile, look, fighter, wounds) in monsters {
        if game.query::<&Map>().iter().any(|map| map.cell(tile).in_view) {
            let state = match (game.has::<Asleep>(id), game.has::<Fleeing>(id)) {
                (true, _) => "asleep",
                (_, true) => "fleeing",
                _ => "hunting",
            };
            let health = fighter.health_left(wounds);
            text.push_line(glyph(look) + Span::raw(format!(" {} {health}, {state}", look.name)));
        }
    }
    text
}

fn news(log: &Log) -> Text<'_> {
    let old = log.lines.len().saturating_sub(log.fresh);
    let lines = log.lines.iter().map(String::as_str).enumerate();
    lines.map(|(row, line)| if row < old { line.dark_gray() } else { line.into() }).collect()
}

fn glyph(look: &Look) -> Span<'static> {
    look.glyph.to_string().bold().fg(match look.colour {
        // The terminal's own colour shows on a light background too.
        Colour::White => Color::Reset,
        Colour::Red => Color::Red,
        Colour::Green => Color::Green,
        Colour::Yellow => Color::Yellow,
        Colour::Blue => Color::Blue,
        Colour::Magenta => Color::Magenta,
        Colour::Cyan => Color::Cyan,
    })
}
