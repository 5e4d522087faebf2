//! Numbers and counts the events of a log: first the policy's, then others as they come.

use std::collections::BTreeMap;

use foldhash::HashMap;
use policy_compiler::Alphabet;
use policy_log::text;

use crate::exit::Result;

/// Unknown events keep their names up to these limits, so that memory does not grow with the rows.
const MOST_UNKNOWN: usize = 10_000;
const MOST_UNKNOWN_BYTES: usize = 4 << 20;

pub(super) struct Events {
    numbers: HashMap<Box<[u8]>, u16>,
    /// By number. That after the policy's stands for every event past the limits.
    names: Vec<Option<String>>,
    pub counts: Vec<u64>,
    /// How many the policy names.
    pub known: usize,
    unknown_bytes: usize,
    /// The numbers of the policy's events, by their names in lower case.
    folded: HashMap<String, usize>,
    /// For each event of the policy, the first unknown one that differs from it only in letter case.
    pub miscased: BTreeMap<usize, String>,
}

impl Events {
    pub(super) fn new(alphabet: &Alphabet) -> Self {
        let known = alphabet.events().len();
        let folded =
            alphabet.events().map(|event| (alphabet.event_name(event).to_lowercase(), event.index())).collect();
        let mut events = Self {
            numbers: HashMap::default(),
            names: Vec::new(),
            counts: Vec::new(),
            known,
            unknown_bytes: 0,
            folded,
            miscased: BTreeMap::new(),
        };
        for event in alphabet.events() {
            events.add(Some(alphabet.event_name(event)));
        }
        events.add(None);
        events
    }

    /// Counts an event, and gives its number.
    #[inline]
    pub(super) fn count(&mut self, name: &[u8]) -> Result<u16> {
        let number = match self.numbers.get(name) {
            Some(&number) => number,
            None => self.unknown(name)?,
        };
        self.counts[usize::from(number)] += 1;
        Ok(number)
    }

    /// The number of one of the policy's events, which is not counted.
    pub(super) fn number(&self, name: &str) -> u16 {
        self.numbers[name.as_bytes()]
    }

    pub(super) fn name(&self, number: usize) -> Option<&str> {
        self.names[number].as_deref()
    }

    #[cold]
    fn unknown(&mut self, name: &[u8]) -> Result<u16> {
        let name = text(name)?;
        if let Some(&meant) = self.folded.get(&name.to_lowercase()) {
            self.miscased.entry(meant).or_insert_with(|| name.to_owned());
        }
        if self.numbers.len() - self.known == MOST_UNKNOWN || self.unknown_bytes + name.len() > MOST_UNKNOWN_BYTES {
            return Ok(narrow(self.known));
        }
        self.unknown_bytes += name.len();
        Ok(self.add(Some(name)))
    }

    fn add(&mut self, name: Option<&str>) -> u16 {
        let number = narrow(self.names.len());
        self.numbers.extend(name.map(|name| (name.as_bytes().into(), number)));
        self.names.push(name.map(str::to_owned));
        self.counts.push(0);
        number
    }
}

fn narrow(number: usize) -> u16 {
    u16::try_from(number).expect("a policy names at most 4,096 events")
}
