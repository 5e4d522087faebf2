//! Seeded expressions, charts and bare rules. Many have mistakes; the release says which.

use fastrand::Rng;

/// Keywords count only where the grammar expects them, so any of these can name an event, action, state or rule.
const NAMES: &str = r#"a b B open close wait1 wait2 start state chart rule never until events actions allow deny host
    statechart system ordered handles by if in only ensures guard eventually leads to true false and or timers
    "any" "low-risk" "größe" "x*" "1" "\"" """#;
const FRAGMENTS: [&str; 3] = ["first", "second", "third"];

pub fn expression(seed: u64) -> String {
    policy(3 * seed, |generator| vec![generator.expression(3)])
}

pub fn chart(seed: u64) -> String {
    policy(3 * seed + 1, |generator| vec![generator.chart()])
}

pub fn rules(seed: u64) -> String {
    policy(3 * seed + 2, Generator::rules)
}

fn policy(seed: u64, body: fn(&mut Generator) -> Vec<String>) -> String {
    let mut generator = Generator::new(seed);
    let mut lines = generator.preamble();
    lines.extend(body(&mut generator));
    if generator.one_in(3) {
        lines.push(format!("assert {}", generator.assertion()));
    }
    lines.join(if generator.one_in(2) { "\n" } else { " " })
}

struct Generator {
    random: Rng,
    events: Vec<&'static str>,
    actions: Vec<&'static str>,
    ignored: Vec<&'static str>,
    fragments: Vec<&'static str>,
}

impl Generator {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let count = random.usize(3..=6);
        let mut events = distinct_names(&mut random, count);
        let ignored = events.split_off(count - random.usize(..=2));
        let actions = distinct_names(&mut random, 2);
        Self { random, events, actions, ignored, fragments: Vec::new() }
    }

    fn one_in(&mut self, odds: u8) -> bool {
        self.random.u8(..odds) == 0
    }

    fn maybe(&mut self, odds: u8, text: impl FnOnce(&mut Self) -> String) -> String {
        if self.one_in(odds) { text(self) } else { String::new() }
    }

    fn test(&mut self) -> String {
        format!("test({})", pick(&mut self.random, &self.events))
    }

    fn act(&mut self) -> String {
        format!("act({})", pick(&mut self.random, &self.actions))
    }

    fn preamble(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        for &word in &FRAGMENTS[..self.random.usize(..=3)] {
            lines.push(format!("let {word} = {}", self.expression(1)));
            self.fragments.push(word);
        }
        if !self.ignored.is_empty() {
            lines.insert(self.random.usize(..=lines.len()), format!("ignore {}", self.ignored.join(", ")));
        }
        lines
    }

    fn atom(&mut self) -> String {
        match self.random.u8(..16) {
            0 => "eps".to_owned(),
            1 => "any".to_owned(),
            2 => format!("except({})", pick(&mut self.random, &self.events)),
            3..=8 if !self.fragments.is_empty() => pick(&mut self.random, &self.fragments).to_owned(),
            9 | 10 => format!("({} ; {})", self.test(), self.act()),
            _ => self.test(),
        }
    }

    fn expression(&mut self, depth: u8) -> String {
        if depth == 0 || self.one_in(6) {
            return self.atom();
        }
        let first = self.expression(depth - 1);
        let repeat = pick(&mut self.random, &["*", "+", "?", "{2}", "{0,2}", "{1,3}"]);
        match self.random.u8(..12) {
            0..=3 => format!("{first} ; {}", self.expression(depth - 1)),
            4 | 5 => format!("{first} | {}", self.expression(depth - 1)),
            6 => format!("({first} | {})", self.expression(depth - 1)),
            7 => format!("not({first})"),
            8 => format!("{first}{repeat}"),
            _ => format!("({first}){repeat}"),
        }
    }

    fn chart(&mut self) -> String {
        let count = self.random.usize(1..=5);
        let states = distinct_names(&mut self.random, count);
        let mut lines = vec![format!("start {}", states[0])];
        for (at, state) in states.iter().enumerate() {
            if let Some(next) = states.get(at + 1) {
                lines.push(format!("from {state} on {} goto {next}", pick(&mut self.random, &self.events)));
            }
            if self.one_in(2) {
                let action = self.maybe(2, Self::act);
                lines.push(format!("state {state} {action} {}", pick(&mut self.random, &["accept", ""])));
            }
        }
        lines.extend((0..self.random.usize(1..=3)).map(|_| self.row(&states)));
        self.random.shuffle(&mut lines);
        format!("chart {{ {} }}", lines.join("  "))
    }

    fn row(&mut self, states: &[&str]) -> String {
        let from = if self.one_in(4) { "any".to_owned() } else { list(&mut self.random, states) };
        let on = if self.one_in(4) { "else".to_owned() } else { list(&mut self.random, &self.events) };
        if self.one_in(6) {
            return format!("from {from} on {on} refuse");
        }
        let action = self.maybe(2, Self::act);
        let target = self.maybe(2, |this| format!("goto {}", pick(&mut this.random, states)));
        format!("from {from} on {on} {action} {target}")
    }

    fn rules(&mut self) -> Vec<String> {
        let count = self.random.usize(1..=4);
        let names = distinct_names(&mut self.random, count);
        let rule = |name: &str| {
            let body = match self.random.u8(..4) {
                0 => self.chart(),
                1 => self.expression(2),
                _ => self.ordering(Self::events),
            };
            format!("rule {name} {{ {body} }}")
        };
        names.into_iter().map(rule).collect()
    }

    fn events(&mut self) -> String {
        self.test() + &self.maybe(4, |this| format!(" | {}", this.test()))
    }

    fn letters(&mut self) -> String {
        match self.random.u8(..4) {
            0 => self.act(),
            1 => self.atom(),
            _ => self.events(),
        }
    }

    fn ordering(&mut self, letters: fn(&mut Self) -> String) -> String {
        let [x, y, z] = [(); 3].map(|()| letters(self));
        match self.random.u8(..4) {
            0 => format!("{x} requires {y}"),
            1 => format!("never {x} before {y}"),
            2 => format!("never {x} after {y}"),
            _ => format!("never {x} after {y} until {z}"),
        }
    }

    fn assertion(&mut self) -> String {
        if self.one_in(4) { format!("always reachable {}", self.letters()) } else { self.ordering(Self::letters) }
    }
}

fn pick<'a>(random: &mut Rng, words: &[&'a str]) -> &'a str {
    words[random.usize(..words.len())]
}

fn list(random: &mut Rng, names: &[&str]) -> String {
    let first = random.usize(..names.len());
    names[first..names.len().min(first + random.usize(1..=2))].join(", ")
}

fn distinct_names(random: &mut Rng, count: usize) -> Vec<&'static str> {
    let mut names: Vec<_> = NAMES.split_whitespace().collect();
    random.shuffle(&mut names);
    names.truncate(count);
    names
}
