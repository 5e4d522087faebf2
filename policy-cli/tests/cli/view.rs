//! The server of `policy view`, asked as its page asks. `tests/page` drives the page itself.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::session::{DOOR, Session, repository};

const RADIO: &str = "param patient: bool
statechart {
    var n: 0..=2 = 0
    state idle { on send set(n = 0) goto starting  every 3s act(beacon) }
    state starting {
        always call(start_tx) {
            on started goto sending
            on busy if n < 2 and patient set(n = n + 1) goto starting else act(give_up) goto idle
        }
    }
    state sending { defer send  on tx_done if guard(acked) goto idle else refuse(no_ack)  after 2s goto idle }
}";

struct Server {
    session: Session,
    child: Child,
    /// With the port.
    host: String,
}

impl Server {
    fn new(policy: &str) -> Self {
        let session = Session::new();
        session.write("my.policy", policy);
        Self::start(session, "my.policy")
    }

    fn start(session: Session, arguments: &str) -> Self {
        let mut child = session
            .command(&format!("view --no-open {arguments}"))
            .stdout(Stdio::piped())
            .stderr(File::create(session.path("stderr")).unwrap())
            .spawn()
            .unwrap();
        let mut address = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let host = address.trim().trim_start_matches("http://").trim_end_matches('/').to_owned();
        assert!(host.starts_with("127.0.0.1:"), "{address}");
        Self { session, child, host }
    }

    /// The status, the headers and the body.
    fn request(&self, line: &str, headers: &[(&str, &str)], body: &str) -> (u16, String, String) {
        let headers: String = headers.iter().flat_map(|(name, value)| [name, ": ", value, "\r\n"]).collect();
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let request =
            format!("{line} HTTP/1.1\r\n{headers}connection: close\r\ncontent-length: {}\r\n\r\n{body}", body.len());
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").expect("the server answers");
        (head[9..12].parse().unwrap(), head.to_owned(), body.to_owned())
    }

    fn post(&self, body: &str) -> (u16, String, String) {
        self.request("POST /ask", &[("host", &self.host), ("origin", &format!("http://{}", self.host))], body)
    }

    fn ask(&self, question: &Value) -> Value {
        let (status, _, body) = self.post(&question.to_string());
        assert_eq!(status, 200, "{body}");
        serde_json::from_str::<Value>(&body).unwrap()["answer"].take()
    }

    /// As the file is now.
    fn policy(&self) -> Value {
        self.ask(&json!({ "ask": "version" }));
        self.ask(&json!({ "ask": "policy" }))
    }

    fn play(&self, run: &Value, position: usize) -> Value {
        self.ask(&json!({ "ask": "play", "run": run, "position": position, "rule": 0, "next": run["moves"].get(position).unwrap_or(&json!({})) }))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

fn example(name: &str) -> String {
    fs::read_to_string(repository().join(format!("examples/policies/{name}.policy"))).unwrap()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

fn decisions(played: &Value) -> Vec<Value> {
    items(&played["moves"]).flat_map(|made| items(&made["steps"])).map(|step| step["decision"].clone()).collect()
}

#[test]
fn it_answers_only_its_own_host_and_origin() {
    let server = Server::new(DOOR);
    let port = server.host.rsplit(':').next().unwrap();
    let [own, local, other] = ["127.0.0.1", "localhost", "rebound.example"].map(|name| format!("{name}:{port}"));
    let [own_origin, local_origin, other_origin] = [&own, &local, &other].map(|host| format!("http://{host}"));
    for (line, host, origin, status) in [
        ("GET /", &*own, None, 200),
        ("GET /", &local, None, 200),
        ("GET /", &other, None, 403),
        ("GET /", "127.0.0.1:1", None, 403),
        (&format!("GET {own_origin}/"), &other, None, 403),
        ("GET /main.js", &own, Some(&*other_origin), 403),
        ("POST /ask", &own, Some(&own_origin), 200),
        ("POST /ask", &local, Some(&local_origin), 200),
        ("POST /ask", &own, None, 403),
        ("POST /ask", &own, Some("null"), 403),
        ("POST /ask", &own, Some("http://127.0.0.1:1"), 403),
        ("POST /ask", &own, Some(&other_origin), 403),
        ("POST /ask", &other, Some(&other_origin), 403),
        ("OPTIONS /ask", &own, Some(&other_origin), 403),
    ] {
        let headers: Vec<_> = [("host", host)].into_iter().chain(origin.map(|origin| ("origin", origin))).collect();
        let (found, head, body) = server.request(line, &headers, r#"{"ask": "policy"}"#);
        assert_eq!(found, status, "{line} {headers:?}");
        assert_eq!(body.contains("push"), status == 200 && line == "POST /ask", "{line} {headers:?}");
        assert!(head.contains("content-security-policy: default-src 'none';") && !head.contains("access-control"));
    }
}

#[test]
fn it_serves_nothing_but_its_page_and_outlives_a_bad_question() {
    let server = Server::new(DOOR);
    for path in ["/my.policy", "/door.policy", "/../my.policy", "/ask", "/types.d.ts", "/page/main.js"] {
        assert_eq!(server.request(&format!("GET {path}"), &[("host", &server.host)], "").0, 404, "{path}");
    }
    let far = json!({ "ask": "play", "run": { "origin": "9".repeat(38) }, "position": 0, "rule": 0, "next": {} });
    for body in ["", "{", r#"{"ask": "file"}"#, r#"{"ask": "figure", "rule": -1}"#, &far.to_string()] {
        assert_eq!(server.post(body).0, 400, "{body}");
    }
    assert_eq!(server.ask(&json!({ "ask": "figure", "rule": 7 })), json!({}));
    assert_eq!(server.ask(&json!({ "ask": "case", "number": 7 })), Value::Null);
    assert_eq!(server.play(&json!({ "moves": [] }), 7)["position"], 0);
}

#[test]
fn a_wrong_command_line_is_refused_before_it_listens() {
    let server = Server::new(DOOR);
    let taken = format!("door.policy --port {}", server.host.rsplit(':').next().unwrap());
    for (arguments, cause) in [
        ("none.policy", "none.policy: cannot read it"),
        ("-", "stdin cannot be read again"),
        ("door.policy -", "stdin cannot be read again"),
        ("door.policy none.csv", "none.csv"),
        ("door.policy --guard open=true", "no guard 'open'"),
        (&taken, "cannot listen"),
    ] {
        let ran = Session::new().run(&format!("view --no-open {arguments}"));
        assert!(ran.code == 2 && ran.stderr.contains(cause), "{arguments}: {ran:?}");
    }
}

/// A log that mostly sends what the server says is allowed, so that it gets somewhere.
fn random_log(server: &Server, random: &mut fastrand::Rng) -> String {
    let machine = &server.policy()["machine"];
    let mut run = json!({ "origin": "0", "params": { "patient": "true" }, "moves": [] });
    let mut log = String::new();
    let mut seconds = 0;
    run["guards"] = items(&machine["guards"]).map(|it| (it["name"].as_str().unwrap(), true)).collect();
    for position in 0..30 {
        seconds += if position == 0 { 0 } else { [0, 0, 1, 2, 7][random.usize(..5)] };
        let guards: Value =
            items(&machine["guards"]).map(|it| (it["name"].as_str().unwrap(), random.u8(..4) > 0)).collect();
        let args = json!({ "order": (["a", "b"][random.usize(..2)]), "user": "u", "cents": 4000 * random.u32(..4) });
        let cells = args
            .as_object()
            .unwrap()
            .iter()
            .map(|(name, it)| json!({ "name": name, "value": it.to_string(), "is_json": true }));
        let wait = json!({ "time": format!("{seconds}000000000") });
        let mut next = json!({ "time": wait["time"], "guards": guards, "args": cells.collect::<Value>() });

        // What is offered after the wait must be what then happens.
        let mut waited = run.clone();
        waited["moves"].as_array_mut().unwrap().extend([wait, next.clone()]);
        let offers = &server.play(&waited, position + 1)["offers"];
        let offers = items(&machine["events"])
            .zip(items(offers))
            .filter(|(it, _)| it["sender"] == "program" || it["sender"] == "call");
        let is_picky = random.u8(..5) > 0;
        let (event, offer) = offers.max_by_key(|(_, it)| (it["is_allowed"] == is_picky, random.u32(..))).unwrap();
        next["event"] = event["name"].clone();
        run["moves"].as_array_mut().unwrap().push(next);
        let made = decisions(&server.play(&run, 0)).into_iter().find(|it| it["line"] == position + 1).unwrap();
        assert_eq!(made["status"] == "handled", offer["is_allowed"] == true, "{made}");

        log +=
            &json!({ "event": event["name"], "time": seconds.to_string(), "guards": guards, "args": args }).to_string();
        log.push('\n');
    }
    log
}

#[test]
fn a_case_takes_the_steps_that_run_takes_for_every_kind_of_policy() {
    let timed_system =
        "system { rule lamp { statechart { state off { on push goto on } state on { after 3s act(dim) goto off } } }
        rule paid { test(push) requires test(coin) } }";
    for (policy, flags) in [
        (&*example("tcp"), ""),
        (&example("guardrails"), ""),
        (&example("charger"), "--guard cable_ok=true"),
        (RADIO, "--guard acked=true --param patient=true"),
        (timed_system, ""),
        (&example("refund-desk"), ""),
    ] {
        let mut session = Session::new();
        session.write("my.policy", policy);
        session.write("log.jsonl", random_log(&Server::new(policy), &mut fastrand::Rng::with_seed(7)));
        let flags = format!("log.jsonl --time-column time --time-format %s {flags}");
        let mut expected = session.run(&format!("run --json my.policy {flags}")).json_lines();
        expected.retain_mut(|line| {
            line.as_object_mut().unwrap().remove("allowed");
            line.get("status").is_some()
        });
        assert!(expected.len() >= 30 && expected.iter().any(|it| it["status"] == "refused"), "{policy}");
        assert_eq!(
            expected.iter().any(|it| it["line"].is_null()),
            policy.contains("s act(") || policy.contains("after 5s"),
            "{policy}"
        );
        let server = Server::start(session, &format!("my.policy {flags}"));
        assert_eq!(
            decisions(&server.play(&server.ask(&json!({ "ask": "case", "number": 0 })), 0)),
            expected,
            "{policy}"
        );
    }
}

#[test]
fn no_assertion_is_called_proved_that_was_not() {
    let holds = "assert act(b) requires test(a)\n";
    let server = Server::new(&format!("(test(a) ; act(b))*\n{holds}{}{holds}", "assert never test(a)\n".repeat(20)));
    let policy = server.policy();
    let verdicts: Vec<&str> = items(&policy["assertions"]).map(|it| it["verdict"].as_str().unwrap()).collect();
    assert_eq!(verdicts, [&["proved"][..], &["fails"; 20], &["not checked"]].concat());
    server.session.write("my.policy", format!("(test(a) ; act(b)\n{holds}"));
    assert_eq!(server.policy()["assertions"], json!([]));
}

#[test]
fn a_counterexample_plays_to_its_end_for_every_kind_of_policy() {
    for (policy, assertion, last) in [
        (&*example("tcp"), "never test(data)", "data"),
        (&example("charger"), "never test(reset) after test(plug) within 1s", "reset"),
        (
            &example("charger"),
            "never act(ask_server) after act(ask_server) until test(unplug) | test(reset)",
            "authorizing_timeout",
        ),
        (RADIO, "never test(start_tx.started) after test(start_tx.busy) until test(send)", "start_tx.started"),
        (&example("support"), "never test(issue_refund)", "issue_refund"),
        (&example("refund-desk"), "per order never test(refund where cents > 10000)", "refund"),
    ] {
        let server = Server::new(&format!("{policy}\nassert {assertion}"));
        let policy = server.policy();
        let failed = items(&policy["assertions"]).last().unwrap_or_else(|| panic!("{}", policy["problems"]));
        let played = server.play(&failed["counterexample"], 0);
        let decisions = decisions(&played);
        assert!(played["stopped"].is_null() && decisions.iter().all(|it| it["status"] == "handled"), "{played}");
        assert_eq!(decisions.last().unwrap()["event"], last);
    }
}

#[test]
fn a_run_stops_where_it_cannot_go_on_and_says_why() {
    let server = Server::new("statechart { state a { every 1ms act(tick)  on go if guard(ready) goto a } }");
    let hour = json!({ "time": "3600000000000" });
    for (second, cause) in [(hour, "more than 20,000 times"), (json!({ "event": "go" }), "asks the guard 'ready'")] {
        let played = server.play(&json!({ "origin": "0", "moves": [{ "time": "2000000" }, second] }), 2);
        assert!(played["stopped"].as_str().unwrap().contains(cause), "{played}");
        assert_eq!((&played["position"], decisions(&played).len()), (&json!(1), 2));
        assert_eq!(played["scene"]["timers"][0]["deadline"], "3000000");
    }
    let played = Server::new(RADIO).play(&json!({ "params": { "patient": "maybe" } }), 3);
    assert!(played["stopped"].as_str().unwrap().contains("no value of the parameter") && played["scene"].is_null());
}

#[test]
fn a_file_that_goes_away_is_missed_until_it_is_back() {
    let server = Server::new(DOOR);
    server.session.remove("my.policy");
    assert!(server.policy()["problems"][0]["report"].as_str().unwrap().contains("cannot read it"));
    server.session.write("my.policy", DOOR);
    assert_eq!(server.policy()["is_stale"], false);
}

#[test]
fn an_error_at_the_start_is_in_the_terminal_too() {
    let server = Server::new("test(a) $ act(b)");
    assert!(fs::read_to_string(server.session.path("stderr")).unwrap().contains("unexpected '$'"));
}

#[test]
fn it_follows_a_policy_in_a_rust_file() {
    let session = Session::new();
    session.write("lib.rs", "policy! { test(ping)");
    let server = Server::start(session, "lib.rs");
    assert!(server.policy()["problems"][0]["report"].as_str().unwrap().starts_with("lib.rs: line 1"));
    server.session.write("lib.rs", r#"policy!(include_str!("door.policy"));"#);
    assert_eq!(server.policy()["machine"]["events"][0]["name"], "pull");
    server.session.write("door.policy", DOOR.replace("pull", "kick"));
    assert_eq!(server.policy()["machine"]["events"][0]["name"], "kick");
    server.session.write("lib.rs", r#"policy!(include_str!("door.policy"), max_dfa_states = 1);"#);
    assert_eq!(server.policy()["is_stale"], true);
}

/// Cut short as if half typed, or with a word or a line lost, doubled or put in another's place.
fn mutated(text: &str, random: &mut fastrand::Rng) -> String {
    let mut parts: Vec<&str> = text.split_inclusive(if random.bool() { ' ' } else { '\n' }).collect();
    let [at, other] = [(); 2].map(|()| random.usize(..parts.len()));
    match random.u8(..4) {
        0 => return text.chars().take(random.usize(..text.len())).collect(),
        1 => drop(parts.remove(at)),
        2 => parts.insert(at, parts[other]),
        _ => parts.swap(at, other),
    }
    parts.concat()
}

#[test]
fn half_typed_and_mutated_policies_never_crash_it() {
    let seeds = std::env::var("MUTATION_SEEDS").map_or(25, |seeds| seeds.parse().unwrap());
    let server = Server::new("");
    let mut run = json!({ "origin": "0", "params": { "patient": "true" }, "moves": [] });
    let mut compiled = 0;
    for text in [example("charger"), example("mqtt"), example("refund-desk"), example("releases"), RADIO.to_owned()] {
        for seed in 0..seeds {
            let random = &mut fastrand::Rng::with_seed(seed);
            server.session.write("my.policy", mutated(&text, random));
            let policy = server.policy();
            assert!(policy["is_stale"] == false || policy["problems"][0]["is_error"] == true);
            let Some(events) = policy["machine"]["events"].as_array() else { continue };
            compiled += u64::from(policy["is_stale"] == false);
            assert!(server.ask(&json!({ "ask": "figure", "rule": 0 })).get("problem").is_none());
            // The run is kept from one text to the next, as the page keeps it.
            let moves = run["moves"].as_array_mut().unwrap();
            moves.truncate(random.usize(..12));
            for event in random.choose_multiple(events, 3) {
                moves.push(json!({ "event": event["name"], "time": format!("{}000000000", moves.len()) }));
            }
            run["guards"] =
                items(&policy["machine"]["guards"]).map(|it| (it["name"].as_str().unwrap(), random.bool())).collect();
            for run in
                items(&policy["assertions"]).map(|it| &it["counterexample"]).filter(|it| !it.is_null()).chain([&run])
            {
                assert!(server.play(run, random.usize(..12))["position"].is_u64());
            }
        }
    }
    assert!(2 * compiled > seeds, "only {compiled} compiled");
}
