//! The macros that users call. They pass `$crate` along, so that a renamed dependency works.

/// Compiles a policy during the build, and expands to its items. Wrap it in a `mod` to have several.
///
/// ```
/// mod door {
///     policy_core::policy! {
///         /// Someone holds a card to the reader.
///         events badge
///         events timeout
///         chart {
///             start shut
///             from shut on badge act(unlock) goto open
///             from open on timeout goto shut
///         }
///         assert act(unlock) requires test(badge)
///     }
/// }
///
/// let mut machine = door::Machine::new();
/// assert_eq!(machine.step(door::Event::Badge), Ok(Some(door::Action::Unlock)));
/// assert_eq!(machine.state(), door::State::Open);
/// ```
///
/// The policy is Rust tokens, a string or `file = "path"`. Options follow after commas, and tokens then
/// need braces: `policy!({ .. }, options)`. Paths are relative to your `Cargo.toml`, and an edit to a file
/// rebuilds. A string or a path may be `concat!`, `env!` or `include_str!`. `///` comments on states,
/// events, actions, rules and variables reach rustdoc. `docs/language.md` has the language, and
/// `docs/macro.md` more on what follows.
///
/// | Option | Effect |
/// |---|---|
/// | `max_star_height = N`, `max_nfa_states = N`, `max_dfa_states = N` | The caps: 3, 512 and 256 by default, at most 65,535. |
/// | `max_combinations = N` | The cap for a statechart: 16,384 by default, at most 65,535. |
/// | `derive(..)` | More derives for the enums. |
/// | `#[repr(u8)] enum Event` | Attributes and derives for one enum alone. |
/// | `rename("low-risk" = Low)` | The variant for a name. |
/// | `allow(..)`, `deny(..)` | Silences warnings, or makes them errors. They outrank the same lines in the policy. |
/// | `lock = "path"` | Fails the build unless the policy matches this lock file. |
/// | `migrate("path", old => new, old => after(event, ..), old => refuse, by_name)` | Restores snapshots of the version in this lock file. |
/// | `migrate("path", rename(old => new), drop(event))` | The same, where events or actions have new names, or events are gone. |
/// | `migrate("path", rule name => after(event, ..), rule name(old => new), drop(rule name))` | The same for a system, rule by rule. |
/// | `contract = "path"` | Gates the actions. It also emits the items of [`contract!`](crate::contract!). |
/// | `handlers`, `handlers(..)` | Emits a trait with a method for each action and guard, and a [runner](crate::runner) that calls them. |
///
/// | Reserved name | What it is |
/// |---|---|
/// | `State`, `Event`, `Action` | Enums, each a [`Symbol`](crate::Symbol). `State` is a [`PolicyState`](crate::PolicyState). |
/// | `Machine` | [`Machine`](crate::Machine) or [`GatedMachine`](crate::GatedMachine) for this policy. |
/// | `ThisPolicy` | The [`Policy`](crate::Policy) or [`GatedPolicy`](crate::GatedPolicy), for generic code. |
/// | `TRANSITIONS`, `Transitions` | The table and its type, with `const fn lookup(state, event)`. |
/// | `CERTIFICATE`, `FINGERPRINT` | A [`Certificate`](crate::Certificate) and a [`Fingerprint`](crate::Fingerprint). |
/// | `Rule` | An enum of the rules, if there are any. `Rule::message` gives the text of `rule mail "Ask first." { .. }`. |
/// | `MailState` | For a chart rule `mail`, an enum of its states, with `MailState::of(state)`. |
///
/// A statechart has no `TRANSITIONS`, and has these. [`composite`](crate::composite) has an example,
/// and `docs/statecharts.md` the language.
///
/// | Reserved name | What it is |
/// |---|---|
/// | `State`, `Guard`, `DelayName` | Enums of the written states, the guards and the named durations, each a [`Symbol`](crate::Symbol). |
/// | `Vars` | A struct with a field for each variable. |
/// | `Machine`, `Actions` | [`composite::Machine`](crate::composite::Machine) and [`composite::Actions`](crate::composite::Actions) for this policy. |
/// | `ThisPolicy` | The [`Statechart`](crate::composite::Statechart), for generic code. |
///
/// A `system { .. }` of rules has a statechart's names without `State` and `Vars`, and these. `docs/systems.md` has more.
///
/// | Reserved name | What it is |
/// |---|---|
/// | `Rule` | An enum of the rules, with `message()`. |
/// | `MailState` | For a rule `mail` that names its states, an enum of them, with `of(&machine)` for a chart and `is_active(&machine)` for a statechart. |
/// | `SNAPSHOT_LEN` | How many bytes a snapshot has. |
/// | `ThisPolicy` | The [`System`](crate::composite::System), for generic code. |
///
/// In any policy, the line `host a, b` marks events that only the program may send. Like a timer's event, they
/// never come from a name: see [`EventSymbol`](crate::EventSymbol).
#[macro_export]
macro_rules! policy {
    ($($input:tt)*) => {
        $crate::__private::policy! { @runtime $crate $($input)* }
    };
}

/// Compiles contracts to plain comparisons, and expands to their items.
///
/// ```
/// mod lift {
///     policy_core::contract!(
///         "CONTRACT Lift {
///             CONTEXT { ENTITIES Cabin { load: int } }
///             TRIGGER { depart }
///             PROHIBITION { FORBID depart WHEN Cabin.load > 630 [SOURCE:overload] }
///         }"
///     );
/// }
///
/// let facts = lift::Facts { cabin: lift::entities::Cabin { load: 700 } };
/// let outcome = lift::check(lift::Trigger::Depart, &facts);
/// assert!(!outcome.permitted());
/// assert!(outcome.violations().map(|violation| violation.source).eq([Some("overload")]));
/// ```
///
/// The source is a string or `file = "path"`, and the options are `rename(..)`, `derive(..)`, attributes,
/// `allow(..)` and `deny(..)`, all as in [`policy!`]. `docs/contracts.md` has more.
///
/// | Reserved name | What it is |
/// |---|---|
/// | `Trigger` | An enum of the actions that a `TRIGGER` lists, and a [`Symbol`](crate::Symbol). |
/// | `Facts` | A struct with a field for each named `ENTITIES` block, and the fields of unnamed ones. |
/// | `entities` | A module with a struct for each named block. |
/// | `check` | `fn(Trigger, &Facts) -> Outcome`. |
/// | `Outcome` | [`Outcome`](crate::Outcome) for these contracts. |
/// | `ThisContract` | The [`Contract`](crate::Contract), for generic code. |
#[macro_export]
macro_rules! contract {
    ($($input:tt)*) => {
        $crate::__private::contract! { @runtime $crate $($input)* }
    };
}
