//! Reading the commands. One that glidr does not know is passed over with its numbers. So are WIDTH and HEIGHT,
//! which `embed.js` reads before the engine is there.

use std::collections::VecDeque;
use std::time::Duration;

use super::looks::{Label, Looks};
use super::themes;
use super::tour::{Tour, Waypoint};
use crate::speed::Pace;

const MOST_WORDS: usize = 100_000;
const MOST_LABELS: usize = 1000;
const MOST_CHARACTERS: usize = 500;
const MOST_WARNINGS: usize = 3;
const LARGEST_NUMBER: f64 = 1e12;
const LONGEST_PAUSE_SECONDS: f64 = 3600.0;
const USUAL_LABEL_SIZE: f64 = 18.0;

#[derive(Clone, PartialEq)]
enum Token {
    Word(String),
    Quoted(String),
}

struct Parser {
    tokens: VecDeque<Token>,
    looks: Looks,
    tour: Tour,
    /// The next label has the looks of this one.
    label: Label,
    is_at_point_of_interest: bool,
}

/// With a sentence about each command that could not be followed.
pub(super) fn commands(source: &str) -> (Looks, Tour, Vec<String>) {
    let label = Label {
        text: String::new(),
        place: [0.0; 2],
        zoom: 0.0,
        size: USUAL_LABEL_SIZE,
        is_fixed_size: false,
        colour: None,
        times: None,
        velocity: [0.0; 2],
    };
    let mut parser = Parser {
        tokens: tokens(source),
        looks: Looks::default(),
        tour: Tour::default(),
        label,
        is_at_point_of_interest: false,
    };
    let mut warnings = Vec::new();
    while let Some(token) = parser.tokens.pop_front() {
        match token {
            Token::Quoted(_) if parser.is_at_point_of_interest => {}
            Token::Quoted(message) => parser.waypoint().message = Some(message),
            Token::Word(word) => {
                let command = word.to_uppercase();
                if parser.follow(&command).is_none() && warnings.len() < MOST_WARNINGS {
                    warnings.push(format!("The command {command} in its comments has a value that is missing or wrong, and is passed over."));
                }
            }
        }
    }
    (parser.looks, parser.tour, warnings)
}

fn tokens(source: &str) -> VecDeque<Token> {
    let mut tokens = VecDeque::new();
    let mut rest = source.trim_start();
    while !rest.is_empty() && tokens.len() < MOST_WORDS {
        let (token, length) = match rest.strip_prefix('"') {
            Some(quoted) => {
                let mut quotes = quoted.match_indices('"').map(|(index, _)| index);
                let end = quotes.find(|&index| !quoted[..index].ends_with('\\')).unwrap_or(quoted.len());
                let text = quoted[..end].replace("\\n", "\n").replace("\\\"", "\"");
                (Token::Quoted(text.chars().take(MOST_CHARACTERS).collect()), end + 2)
            }
            None => {
                let end = rest.find(char::is_whitespace).unwrap_or(rest.len());
                (Token::Word(rest[..end].into()), end)
            }
        };
        tokens.push_back(token);
        rest = rest.get(length..).unwrap_or_default().trim_start();
    }
    tokens
}

/// A decimal, or a fraction such as -1/4.
fn number_of(word: &str) -> Option<f64> {
    let (numerator, denominator) = word.split_once('/').unwrap_or((word, "1"));
    let number = numerator.parse::<f64>().ok()? / denominator.parse::<f64>().ok()?;
    (number.abs() <= LARGEST_NUMBER).then_some(number)
}

impl Parser {
    /// `None` if the command's values are wrong.
    fn follow(&mut self, command: &str) -> Option<()> {
        match command {
            "X" | "Y" | "Z" | "ZOOM" | "GPS" | "STEP" if self.is_at_point_of_interest => {}
            "AUTOSTART" => self.looks.autostart = !self.skips("OFF"),
            "AUTOFIT" => self.looks.autofit = !self.skips("OFF"),
            "GRID" => self.looks.grid = Some(!self.skips("OFF")),
            "THEME" => self.theme()?,
            "COLOR" | "COLOUR" => self.colour()?,

            "X" => self.camera().view.x = self.number()?,
            "Y" => self.camera().view.y = self.number()?,
            "Z" | "ZOOM" => {
                self.camera().view.zoom = self.zoom()?;
                self.camera().view.fitted = 0.0;
            }
            "TRACK" => self.track()?,
            "TRACKLOOP" => {
                self.tour.loops_at = self.generation_or_off()?;
                self.track()?;
            }

            "GPS" => self.pace().rate = self.within(1.0, 1000.0)? as u32,
            "STEP" => self.pace().step = self.within(1.0, 1e6)? as u32,
            "LOOP" => self.tour.loops_at = self.generation_or_off()?,
            "STOP" => self.tour.stops_at = self.generation_or_off()?,
            "T" => {
                let last = self.waypoint().generation;
                let generation = self.within(last as f64, LARGEST_NUMBER)? as u64;
                self.add_waypoint(generation, Duration::ZERO);
            }
            "PAUSE" => {
                let pause = Duration::from_secs_f64(self.within(0.0, LONGEST_PAUSE_SECONDS)?);
                let generation = self.waypoint().generation;
                self.add_waypoint(generation, pause);
            }

            "LABEL" => self.add_label()?,
            "LABELSIZE" => {
                self.label.size = self.within(1.0, 200.0)?;
                self.label.is_fixed_size = self.skips("FIXED");
            }
            "LABELT" if self.skips("ALL") => self.label.times = None,
            "LABELT" => self.label.times = Some([self.number()?, self.number()?]),
            "LABELTRACK" if self.skips("FIXED") => self.label.velocity = [0.0; 2],
            "LABELTRACK" => self.label.velocity = [self.number()?, self.number()?],

            // A point of interest has camera commands of its own, which are not for the tour.
            "POI" => self.is_at_point_of_interest = true,
            // Its text is no message.
            "TITLE" => _ = self.quoted(),
            _ => {}
        }
        Some(())
    }

    /// Takes the next word, if `read` makes something of it.
    fn take<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let Token::Word(word) = self.tokens.front()? else { return None };
        read(word).inspect(|_| _ = self.tokens.pop_front())
    }

    fn skips(&mut self, keyword: &str) -> bool {
        self.take(|word| word.eq_ignore_ascii_case(keyword).then_some(())).is_some()
    }

    fn quoted(&mut self) -> Option<String> {
        let Token::Quoted(text) = self.tokens.front()?.clone() else { return None };
        self.tokens.pop_front();
        Some(text)
    }

    fn number(&mut self) -> Option<f64> {
        self.take(number_of)
    }

    fn within(&mut self, least: f64, most: f64) -> Option<f64> {
        self.number().filter(|number| (least..=most).contains(number))
    }

    fn generation_or_off(&mut self) -> Option<Option<u64>> {
        if self.skips("OFF") { Some(None) } else { Some(Some(self.within(1.0, LARGEST_NUMBER)? as u64)) }
    }

    /// As a power of two. -4 is four cells to a pixel.
    fn zoom(&mut self) -> Option<f64> {
        self.number().filter(|zoom| zoom.is_normal()).map(|zoom| zoom.abs().log2() * zoom.signum())
    }

    /// The one that the commands are about.
    fn waypoint(&mut self) -> &mut Waypoint {
        self.tour.waypoints.last_mut().expect("the start is one")
    }

    fn camera(&mut self) -> &mut Waypoint {
        self.tour.moves_camera = true;
        self.waypoint()
    }

    fn pace(&mut self) -> &mut Pace {
        self.waypoint().pace.get_or_insert_default()
    }

    fn add_waypoint(&mut self, generation: u64, pause: Duration) {
        let next = Waypoint { generation, pause, ..self.waypoint().clone() };
        self.tour.waypoints.push(next);
    }

    fn track(&mut self) -> Option<()> {
        self.tour.track = [self.number()?, self.number()?];
        self.tour.moves_camera = true;
        Some(())
    }

    /// Colours that were given one by one stay, and so does an earlier theme.
    fn theme(&mut self) -> Option<()> {
        if self.skips("CUSTOM") {
            return Some(());
        }
        for (part, colour) in themes::PARTS.into_iter().zip(self.take(themes::colours_of)?) {
            self.looks.colours.entry(part.into()).or_insert(colour.into());
        }
        Some(())
    }

    fn colour(&mut self) -> Option<()> {
        let part = self.take(|word| Some(word.to_uppercase()))?;
        let is_name =
            |word: &str| word.trim_start_matches('#').chars().all(|symbol| symbol.is_ascii_alphanumeric());
        let colour = match self.take(|word| word.parse::<u8>().ok()) {
            Some(red) => format!("rgb({red} {} {})", self.within(0.0, 255.0)?, self.within(0.0, 255.0)?),
            None => self.take(|word| is_name(word).then(|| word.into()))?,
        };
        if part == "LABEL" {
            self.label.colour = Some(colour);
        } else {
            self.looks.colours.insert(part, colour);
        }
        Some(())
    }

    fn add_label(&mut self) -> Option<()> {
        let place = [self.number()?, self.number()?];
        let zoom = self.zoom()?;
        self.skips("FIXED");
        let label = Label { text: self.quoted()?, place, zoom, ..self.label.clone() };
        if self.looks.labels.len() < MOST_LABELS {
            self.looks.labels.push(label);
        }
        Some(())
    }
}
