//! What all diagrams share: labels that stay text, and the look of a counterexample.

/// How a counterexample's arrows and last state stand out. This red shows on light and dark pages.
pub(crate) const DOT_MARK: &str = "color=\"#e5484d\", penwidth=2.5";
pub(crate) const MERMAID_MARK: &str = "stroke:#e5484d,stroke-width:3px";

/// What goes between the quotes of a label. Graphviz also reads HTML entities there.
pub(crate) fn dot_label(lines: &[String]) -> String {
    let escape = |line: &String| line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    lines.iter().map(escape).collect::<Vec<String>>().join("\\n")
}

/// Graphviz leaves no room between a label and the arrows beside it.
pub(crate) fn dot_arrow_label(lines: &[String]) -> String {
    dot_label(&lines.iter().map(|line| format!("  {line}  ")).collect::<Vec<String>>())
}

/// What goes between the quotes of a label.
pub(crate) fn mermaid_label(lines: &[String]) -> String {
    lines.iter().map(|line| mermaid_text(line)).collect::<Vec<String>>().join("<br>")
}

/// Mermaid reads Markdown, HTML, icons and directives in a label, so punctuation becomes an entity.
fn mermaid_text(text: &str) -> String {
    let chars: Vec<char> = text.chars().collect();
    let is_letter = |at: Option<usize>| at.and_then(|at| chars.get(at)).is_some_and(char::is_ascii_alphanumeric);
    let follows_direction = |at: usize| chars[..at].iter().rev().take(9).copied().eq("direction".chars().rev());
    let entity = |c: char| format!("#{};", u32::from(c));
    let piece = |(at, &c): (usize, &char)| match c {
        // Inside a word it is no emphasis.
        '_' if is_letter(at.checked_sub(1)) && is_letter(Some(at + 1)) => c.to_string(),
        _ if c.is_ascii_punctuation() && !matches!(c, ',' | '/') => entity(c),
        // Mermaid takes any line that holds `direction TB` for that statement, and drops the rest of it.
        _ if c.is_whitespace() && follows_direction(at) => entity(c),
        _ => c.to_string(),
    };
    chars.iter().enumerate().map(piece).collect()
}
