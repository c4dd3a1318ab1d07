//! What the terminal viewer shows.

use glidr::{BigInt, Theme};
use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::{Color, Modifier, Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, Clear, Padding, Paragraph};

use super::camera::Grain;
use super::{Prompt, Screen};
use crate::progress::brief;
use crate::report::printable;
use crate::view::timeline::Shown;

const HINT: &str = "space play  . , step  + - zoom  f fit  enter toggle  s save  ? help  q quit";
const HELP: &str = "\
space        play or pause
. and ,      one generation on, or back
] and [      faster, slower
g and 0      go to a generation, or to the start
arrows       move the cursor
h j k l      pan; or Shift and an arrow
+ and -      zoom; or the mouse wheel
f and F      fit the pattern, follow it
enter or x   toggle the cell at the cursor
mouse        left button draws, right button pans
u and U      undo, redo
n and r      new pattern, change the rule
s            save
q            quit";

/// The bit of each dot of a Braille character, row by row.
const BRAILLE: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

/// All but the two last lines.
pub fn board_area(screen: Rect) -> Rect {
    Rect { height: screen.height.saturating_sub(2), ..screen }
}

impl Screen<'_> {
    pub fn draw(&mut self, frame: &mut Frame) {
        let (area, state) = (frame.area(), self.session.state());
        let shown = state.document.timeline.present.clone();
        let doing = match &state.target {
            _ if state.is_playing => format!("playing at {}", state.speed.label()),
            Some(target) => format!("going to {}", brief(target)),
            None => format!("paused ({})", state.speed.label()),
        };
        let title = format!(
            "{}{}",
            printable(state.document.title()),
            if state.document.is_unsaved { "*" } else { "" }
        );
        self.message = state.trouble.clone().unwrap_or_else(|| std::mem::take(&mut self.message));
        drop(state);

        self.camera.area = board_area(area);
        if let Some(bounds) = shown.bounds.as_ref().filter(|_| self.follows) {
            self.camera.fit(bounds);
        }
        self.draw_board(&shown, frame.buffer_mut());
        let cells = brief(&(glidr::BigUint::from(1u32) << self.camera.scale()));
        let (generation, population) = (brief(shown.pattern.generation()), brief(&shown.population));
        let status = format!(
            " gen {generation}  pop {population}  {doing}  1:{cells}  {title}  {}",
            shown.pattern.rule()
        );
        let last = match &self.prompt {
            Some(Prompt::Generation(typed)) => format!("Go to generation: {typed}_"),
            Some(Prompt::Rule(typed)) => format!("Rule: {typed}_"),
            Some(Prompt::Save(typed)) => format!("Save as (.rle, .mc, .cells, .lif, .txt): {typed}_"),
            Some(Prompt::Overwrite(path)) => format!("Replace {path}? (y/n)"),
            Some(Prompt::New) => "Start afresh and lose the unsaved edits? (y/n)".into(),
            Some(Prompt::Quit) => "Quit and lose the unsaved edits? (y/n)".into(),
            None if self.message.is_empty() => HINT.into(),
            None => self.message.clone(),
        };
        let lines = [Line::from(printable(&status)).reversed(), Line::from(format!(" {}", printable(&last)))];
        lines
            .into_iter()
            .zip(area.rows().skip(self.camera.area.height.into()))
            .for_each(|(line, row)| frame.render_widget(line, row));
        if self.shows_help {
            let place = area.centered(Constraint::Length(54), Constraint::Length(16));
            frame.render_widget(Clear, place);
            frame.render_widget(
                Paragraph::new(HELP).block(Block::bordered().title(" Keys ").padding(Padding::horizontal(1))),
                place,
            );
        }
    }

    fn draw_board(&self, shown: &Shown, buffer: &mut Buffer) {
        let (camera, rule) = (&self.camera, shown.pattern.rule());
        let ([x, y], [width, height]) = (camera.cell_at([0, 0]), camera.dots());
        let Ok(frame) = shown.pattern.frame(&x, &y, camera.scale(), width, height) else { return };
        // Two states take the terminal's own colours.
        let palette = (rule.states() > 2 && camera.scale() == 0).then(|| Theme::Dark.palette(rule).states);
        let colour = |state: u8| {
            palette.as_ref().map_or(Color::Reset, |states| Color::from(states[usize::from(state)]))
        };
        let on_grid = [0, 1].map(|axis| {
            let Some(side) = rule.grid_size()[axis] else { return 0..usize::MAX };
            let dot =
                |cell: i64| ((cell - [&x, &y][axis]) >> camera.scale()).clamp(BigInt::ZERO, i32::MAX.into());
            let [first, last] =
                [-(side as i64 / 2), (side as i64 - 1) / 2 + (1 << camera.scale().min(40))].map(dot);
            first.try_into().unwrap_or(0)..last.try_into().unwrap_or(0)
        });
        let cursor = camera.dot_of(&self.cursor);
        for place in camera.area.positions() {
            let [left, top] = camera.dot_at([place.x, place.y]);
            let state = |dx: usize, dy: usize| frame.samples[(top + dy) * width + left + dx];
            let (symbol, ink, paper, [across, down]) = match camera.grain() {
                Grain::Wide if state(0, 0) != 0 => ('█', state(0, 0), 0, [1, 1]),
                Grain::Wide => (if place.x % 2 == 0 { '·' } else { ' ' }, 0, 0, [1, 1]),
                Grain::Half => match (state(0, 0), state(0, 1)) {
                    (0, 0) => (' ', 0, 0, [1, 2]),
                    (0, lower) => ('▄', lower, 0, [1, 2]),
                    (upper, lower) if upper == lower => ('█', upper, 0, [1, 2]),
                    (upper, lower) => ('▀', upper, lower, [1, 2]),
                },
                Grain::Braille => {
                    let live = (0..8)
                        .map(|dot| (BRAILLE[dot / 2][dot % 2], state(dot % 2, dot / 2)))
                        .filter(|dot| dot.1 != 0);
                    let (bits, ink) =
                        live.fold((0, u8::MAX), |(bits, ink), dot| (bits | dot.0, ink.min(dot.1)));
                    if bits == 0 {
                        (' ', 0, 0, [2, 4])
                    } else {
                        (char::from_u32(0x2800 + bits).unwrap_or(' '), ink, 0, [2, 4])
                    }
                }
            };
            let is_off_grid = [(left, across), (top, down)]
                .iter()
                .zip(&on_grid)
                .any(|(&(first, dots), on)| first >= on.end || first + dots <= on.start);
            let mut style = if ink == 0 { Style::new().dim() } else { Style::new().fg(colour(ink)) };
            style.bg = (paper != 0).then(|| colour(paper));
            let cell =
                buffer[place].set_char(if is_off_grid && ink == 0 { '░' } else { symbol }).set_style(style);
            if cursor
                .is_some_and(|[x, y]| (left..left + across).contains(&x) && (top..top + down).contains(&y))
            {
                if camera.grain() == Grain::Wide {
                    cell.set_char(if place.x % 2 == 0 { '[' } else { ']' }).modifier = Modifier::BOLD;
                }
                cell.modifier.set(Modifier::REVERSED, ink != 0 || camera.grain() != Grain::Wide);
            }
        }
    }
}
