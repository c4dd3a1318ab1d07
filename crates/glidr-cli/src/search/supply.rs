//! Soups from standard input.

use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use glidr::job::{CensusRun, Control, Ending, Event};
use glidr::{Loader, Pattern, Rule, Search};

use crate::failure::Failure;
use crate::stop::Watch;
use crate::stream::{Text, split};

const LARGEST_BATCH: usize = 4096;
/// The time between two looks at the signals, while the input is silent.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// It reads on a thread of its own, since the program at the other end of the pipe may be slow or endless.
pub struct Supply {
    texts: Receiver<io::Result<Text>>,
    /// It has been taken from the channel, and is yet to be counted.
    first: Option<io::Result<Text>>,
    loader: Loader,
}

impl Supply {
    pub fn start(loader: Loader) -> Self {
        let (sender, texts) = mpsc::sync_channel(LARGEST_BATCH);
        std::thread::spawn(move || {
            if let Err(error) = split(io::stdin().lock(), |text| sender.send(Ok(text)).is_ok()) {
                sender.send(Err(error)).ok();
            }
        });
        Self { texts, first: None, loader }
    }

    /// Waits for the first soup. Its rule is then that of any soup which names none.
    pub fn adopt_first_rule(&mut self, watch: &Watch) -> Option<Rule> {
        while self.first.is_none() && watch.stop().is_none() {
            self.first = self.wait()?;
        }
        let Text { text, .. } = self.first.as_ref()?.as_ref().ok()?;
        let rule = self.loader.read(text).ok()?.pattern.rule().without_marks();
        self.loader = self.loader.clone().assumed_rule(&rule);
        Some(rule)
    }

    /// A text, if one comes soon; or `None` at the end.
    fn wait(&self) -> Option<Option<io::Result<Text>>> {
        match self.texts.recv_timeout(LONGEST_WAIT) {
            Ok(text) => Some(Some(text)),
            Err(RecvTimeoutError::Timeout) => Some(None),
            Err(RecvTimeoutError::Disconnected) => None,
        }
    }

    /// The soups that have come, which may be none; or `None` at the end. A bad one is the last of its batch.
    fn next_batch(&mut self, rule: &Rule) -> Option<(Vec<Pattern>, Option<Failure>)> {
        let first = match self.first.take() {
            Some(first) => Some(first),
            None => self.wait()?,
        };
        let mut soups = Vec::new();
        for text in first.into_iter().chain(self.texts.try_iter()).take(LARGEST_BATCH) {
            match self.read(text, rule) {
                Ok(soup) => soups.push(soup),
                Err(failure) => return Some((soups, Some(failure))),
            }
        }
        Some((soups, None))
    }

    fn read(&self, text: io::Result<Text>, rule: &Rule) -> Result<Pattern, Failure> {
        let Text { line, text } = text?;
        let in_its_place = |cause: String| {
            Failure::Refused(format!("standard input, the soup from line {line} on: {cause}"))
        };
        let soup = self.loader.read(&text).map_err(|error| in_its_place(error.to_string()))?.pattern;
        if soup.rule().without_marks() != *rule {
            return Err(in_its_place(format!(
                "its rule is {}, but the census is in {rule}; --rule sets one for all",
                soup.rule()
            )));
        }
        Ok(soup)
    }
}

/// Why supplied soups were not all counted.
pub enum Refusal {
    /// Those before it were.
    BadSoup(Failure),
    /// They are not those that a saved census has counted, and none was added to it.
    OtherSoups,
}

/// Soups are numbered as they come, so those that a saved census has are skipped.
pub fn run_supplied(
    supply: &mut Supply,
    run: &mut CensusRun,
    search: &mut Search,
    observer: &mut dyn FnMut(Event) -> Control,
) -> Result<Ending, Refusal> {
    let mut supplied = 0;
    while let Some((soups, failure)) = supply.next_batch(search.rule()) {
        let numbers = search.supply(&soups).map_err(|error| Refusal::BadSoup(error.into()))?;
        search.check_same_soups(run.census()).map_err(|_| Refusal::OtherSoups)?;
        supplied = numbers.end;
        let ending = run.extend(search, numbers, &mut *observer);
        if !matches!(ending, Ending::Done) {
            return Ok(ending);
        }
        if let Some(failure) = failure {
            return Err(Refusal::BadSoup(failure));
        }
        if let Err(error) = run.save_if_due() {
            observer(Event::Setback(&error));
        }
        if observer(Event::Counted(run.census())) == Control::Stop {
            return Ok(Ending::Stopped);
        }
    }
    if supplied < run.census().soups() { Err(Refusal::OtherSoups) } else { Ok(Ending::Done) }
}
