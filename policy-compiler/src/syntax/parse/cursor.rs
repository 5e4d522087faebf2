//! The parser's place in the text, and what it would have accepted there.

use crate::diagnostic::text::{lookalike_help, nearest, quoted};
use crate::diagnostic::{Diagnostic, Kind};
use crate::syntax::comments::doc_in;
use crate::syntax::lexer::{Token, TokenKind, token_at};
use crate::syntax::name::{Name, Span};

const A_NAME: &str = "a name";
const A_NUMBER: &str = "a number";
const THE_END: &str = "the end of the policy";

pub(super) struct Cursor<'a> {
    pub(super) text: &'a str,
    pub(super) token: Token<'a>,
    pub(super) previous: Span,
    /// Where the token before `previous` ends.
    earlier: usize,
    /// Everything tried at this token. Descriptions have a space in them, and tokens do not.
    expected: Vec<&'static str>,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, token: token_at(text, 0), previous: 0..0, earlier: 0, expected: Vec::new() }
    }

    pub(super) fn advance(&mut self) -> Span {
        let next = self.next_token();
        self.earlier = self.previous.end;
        self.previous = std::mem::replace(&mut self.token, next).span;
        self.expected.clear();
        self.previous.clone()
    }

    pub(super) fn next_token(&self) -> Token<'a> {
        token_at(self.text, self.token.span.end)
    }

    pub(super) fn start(&self) -> usize {
        self.token.span.start
    }

    /// From `start` to the end of the last token taken.
    pub(super) fn since(&self, start: usize) -> Span {
        start..self.previous.end
    }

    /// The `///` comments before this token.
    pub(super) fn doc(&self) -> String {
        doc_in(self.text, &(self.previous.end..self.start()))
    }

    /// The `///` comments before the last token taken.
    pub(super) fn previous_doc(&self) -> String {
        doc_in(self.text, &(self.earlier..self.previous.start))
    }

    pub(super) fn at_end(&self) -> bool {
        matches!(self.token.kind, TokenKind::End)
    }

    /// Whether this keyword or symbol is next. A quoted name's text has its quotes, so it never is.
    pub(super) fn at(&self, token: &str) -> bool {
        self.token.text == token
    }

    pub(super) fn eat(&mut self, token: &'static str) -> bool {
        let found = self.at(token);
        if found {
            self.advance();
        } else {
            self.expected.push(token);
        }
        found
    }

    pub(super) fn expect(&mut self, token: &'static str) -> Result<(), Diagnostic> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected()) }
    }

    pub(super) fn expect_end(&mut self) -> Result<(), Diagnostic> {
        self.expected.push(THE_END);
        if self.at_end() { Ok(()) } else { Err(self.unexpected()) }
    }

    pub(super) fn name(&mut self) -> Result<Name, Diagnostic> {
        let text = match &self.token.kind {
            TokenKind::Word => self.token.text.to_owned(),
            TokenKind::Quoted(name) => name.clone(),
            _ => {
                self.expected.push(A_NAME);
                return Err(self.unexpected());
            }
        };
        Ok(Name { text, span: self.advance() })
    }

    pub(super) fn names(&mut self) -> Result<Vec<Name>, Diagnostic> {
        let mut names = vec![self.name()?];
        while self.eat(",") {
            names.push(self.name()?);
        }
        Ok(names)
    }

    /// `( name )`
    pub(super) fn argument(&mut self) -> Result<Name, Diagnostic> {
        self.expect("(")?;
        let name = self.name()?;
        if !self.eat(")") {
            let error = self.unexpected();
            return Err(match (&self.token.kind, self.token.text) {
                (_, "," | "|") => error.with_help("it takes one name; for several events write `test(a) | test(b)`"),
                (TokenKind::Word | TokenKind::Number, _) if self.next_token().text != "(" => {
                    error.with_help("a name with a space in it needs double quotes: \"two words\"")
                }
                _ => error,
            });
        }
        Ok(name)
    }

    /// A number too large for `u64` is past every limit anyway.
    pub(super) fn number(&mut self) -> Result<u64, Diagnostic> {
        if !matches!(self.token.kind, TokenKind::Number) {
            self.expected.push(A_NUMBER);
            return Err(self
                .unexpected()
                .with_help("a count is `{3}` or `{1,3}`; with no upper end, write `X{2} ; X*`"));
        }
        let number = self.token.text.parse().unwrap_or(u64::MAX);
        self.advance();
        Ok(number)
    }

    /// The tokens of `span` on one line, without comments.
    pub(super) fn one_line(&self, span: &Span) -> String {
        let mut line = String::new();
        let mut end = span.start;
        while end < span.end {
            let token = token_at(self.text, end);
            if token.span.start > end {
                line.push(' ');
            }
            line.push_str(token.text);
            end = token.span.end;
        }
        line
    }

    /// `wanted` describes what should stand here.
    pub(super) fn missing(&mut self, wanted: &'static str) -> Diagnostic {
        self.expected = vec![wanted];
        self.unexpected()
    }

    pub(super) fn unexpected(&self) -> Diagnostic {
        let (found, span) = match &self.token.kind {
            TokenKind::Bad(error) => return error.clone(),
            TokenKind::End => ("end of policy".to_owned(), self.previous.end..self.previous.end),
            _ => (quoted(self.token.text), self.token.span.clone()),
        };
        let show = |token: &&str| if token.contains(' ') { (*token).to_owned() } else { format!("'{token}'") };
        let mut expected: Vec<String> = self.expected.iter().map(show).collect();
        expected.sort();
        expected.dedup();
        if expected.is_empty() {
            return Diagnostic::new(Kind::Parse, format!("unexpected {found}")).at(span).with_help(self.likely_fix());
        }
        let one_of = if expected.len() > 1 { "one of: " } else { "" };
        let message = format!("unexpected {found}; expected {one_of}{}", expected.join(", "));
        Diagnostic::new(Kind::Parse, message).at(span).with_help(self.likely_fix())
    }

    fn likely_fix(&self) -> String {
        let wants = |token: &str| self.expected.contains(&token);
        let text = self.token.text;
        let keywords =
            self.expected.iter().copied().filter(|token| token.bytes().all(|byte| byte.is_ascii_lowercase()));
        let is_word = matches!(self.token.kind, TokenKind::Word);
        if let Some(keyword) = nearest(text, keywords).filter(|_| is_word) {
            return format!("did you mean `{keyword}`?");
        }
        if let Some(help) = text.chars().next().and_then(lookalike_help) {
            return help.to_owned();
        }
        let follows_a_word = self.previous.end == self.start()
            && self.text[..self.start()].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
        match text {
            "" | "}" | "assert" if wants(")") => "close the open parenthesis with `)`",
            "and" | "&" if wants("|") => "`|` means either and `;` means then; for both, write two rules or two assertions",
            "" | "rule" | "assert" if wants("}") => "close the open brace with `}`",
            "" | ")" | "}" | ";" | "|" if wants("eps") => "`;` and `|` stand between two steps; add a step, or remove one of them",
            "" => "the text stops here; finish it",
            "'" => "names are quoted with double quotes: \"low-risk\"",
            "/" if !follows_a_word => "a comment starts with `//`",
            ")" if wants(A_NAME) => "put a name between the parentheses",
            ")" if wants(";") => "this `)` closes nothing; remove it",
            "let" | "ignore" | "events" | "actions" | "guards" | "host" | "allow" | "deny" if !wants(A_NAME) => "this line comes first, before the policy itself",
            "chart" | "rule" if wants(THE_END) => "to combine several parts, put each in its own `rule name { ... }`",
            "never" | "always" | "requires" if wants(THE_END) => "a property follows `assert`, or stands alone in a `rule`",
            ";" | "," if wants("from") => "the lines of a chart need no separator; remove it",
            "accept" if wants("from") => "`accept` belongs on a line of its own: `state name accept`",
            "act" if wants("goto") => "a step proposes one action; give the two one name, or an event each",
            "*" if wants(A_NAME) => "in a row, every state is `from any`, and every other event is `on else`",
            "by" if wants("and") => "`by` comes before `if`: `always reachable X by a, b if C`",
            "in" if wants("eps") => "a state belongs in a condition; to rule one out, write `assert always not in(state)`",
            "(" if wants(",") && follows_a_word => "this is a list of bare names, such as `stop, reset`",
            "(" if wants(A_NAME) && follows_a_word => "the names follow with no parentheses around them",
            "until" if wants("before") => "`until` needs an `after`: `never X after Y until Z`",
            "act" if wants("from") => "the action comes before `goto`: `from a on e act(x) goto b`",
            _ if wants(A_NAME) || (follows_a_word && !wants(";")) => {
                "a bare name has only ASCII letters, digits and `_`, and starts with no digit; put any other in double quotes"
            }
            _ if wants(";") && (is_word || text == "(") => "join two steps with `;` (then) or `|` (or)",
            _ if wants("eps") => "a step is `test(event)` or `act(action)`",
            _ => "remove it, or write what is expected",
        }
        .to_owned()
    }
}
