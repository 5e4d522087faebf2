//! The client and the server take turns on real sockets, and the test says what time it is.

use std::net::Ipv4Addr;

use crate::client::{Client, Input, Runner, State};
use crate::clock::Time;
use crate::message::{Kind, Message};
use crate::server::{ADDRESS, IDENTIFIER, Server};

struct Network {
    server: Server,
    runner: Runner<Client>,
    now: Time,
}

impl Network {
    async fn start(losses: &'static [u32], prepare: impl FnOnce(&mut Client)) -> Self {
        let server = Server::bind(losses).await.unwrap();
        let mut client = Client::connect(server.address().unwrap()).await.unwrap();
        prepare(&mut client);
        let mut runner = Runner::new(client, Time::ZERO).await;
        runner.handle(Input::Start, Time::ZERO).await.unwrap();
        Self { server, runner, now: Time::ZERO }
    }

    /// Carries the client's next message to the server, and any reply back.
    async fn exchange(&mut self, expected: Kind) -> Message {
        let exchange = self.server.serve_one().await.unwrap();
        assert_eq!(exchange.request.kind, expected);
        if exchange.reply.is_some() {
            let input = self.runner.handlers().receive().await.unwrap();
            self.runner.handle(input, self.now).await.unwrap();
        }
        exchange.request
    }

    /// Jumps to the next deadline, and gives the seconds that passed.
    async fn wait(&mut self) -> f64 {
        let before = std::mem::replace(&mut self.now, self.runner.next_deadline().unwrap());
        self.runner.poll(self.now).await.unwrap();
        self.now.abs_diff(before).as_secs_f64()
    }

    fn is_in(&self, state: State) -> bool {
        self.runner.machine().is_in(state)
    }
}

#[tokio::test]
async fn a_lease_is_got_renewed_and_released_through_losses() {
    let mut network = Network::start(&[1, 2, 4, 6], |_| {}).await;
    network.exchange(Kind::Discover).await;
    assert!((3.0..=5.0).contains(&network.wait().await));
    network.exchange(Kind::Discover).await;
    assert!((7.0..=9.0).contains(&network.wait().await));
    let discover = network.exchange(Kind::Discover).await;

    let first_asked = network.now;
    let request = network.exchange(Kind::Request).await;
    assert_eq!((request.xid, request.requested, request.server), (discover.xid, Some(ADDRESS), Some(IDENTIFIER)));
    assert!((3.0..=5.0).contains(&network.wait().await));
    assert_eq!(network.runner.handlers().interface, None);
    assert_eq!(network.exchange(Kind::Request).await, request);
    assert_eq!(network.runner.handlers().interface, Some(ADDRESS));

    network.wait().await;
    assert_eq!(network.now, first_asked + Time::from_secs(300));
    let renewal = network.exchange(Kind::Request).await;
    assert_eq!((renewal.ciaddr, renewal.requested, renewal.server), (ADDRESS, None, None));
    network.wait().await;
    assert_eq!(network.now, first_asked + Time::from_millis(412_500));
    network.exchange(Kind::Request).await;
    let lease = network.runner.data().leased.unwrap();
    assert_eq!((lease.renewals, lease.ends_at), (1, network.now + Time::from_secs(600)));

    network.runner.handle(Input::Release, network.now).await.unwrap();
    let release = network.exchange(Kind::Release).await;
    assert_eq!((release.ciaddr, release.server), (ADDRESS, Some(IDENTIFIER)));
    assert_eq!((network.runner.handlers().interface, network.runner.next_deadline()), (None, None));
}

#[tokio::test]
async fn a_lease_that_nobody_renews_ends_on_time() {
    let mut network = Network::start(&[3, 4, 5, 6, 7], |_| {}).await;
    network.exchange(Kind::Discover).await;
    network.exchange(Kind::Request).await;
    for (millis, state) in [
        (300_000, State::Renewing),
        (412_500, State::Renewing),
        (472_500, State::Renewing),
        (525_000, State::Rebinding),
        (585_000, State::Rebinding),
    ] {
        network.wait().await;
        assert_eq!((network.now, network.is_in(state)), (Time::from_millis(millis), true));
        network.exchange(Kind::Request).await;
    }
    assert_eq!(network.runner.handlers().interface, Some(ADDRESS));
    network.wait().await;
    assert_eq!((network.now, network.runner.handlers().interface), (Time::from_secs(600), None));
    network.exchange(Kind::Discover).await;
}

#[tokio::test]
async fn an_address_from_another_network_is_forgotten() {
    let elsewhere = Ipv4Addr::new(198, 51, 100, 7);
    let mut network = Network::start(&[], |client| client.remembered = Some(elsewhere)).await;
    assert_eq!(network.exchange(Kind::Request).await.requested, Some(elsewhere));
    assert_eq!(network.runner.handlers().remembered, None);
    network.exchange(Kind::Discover).await;
}

#[tokio::test]
async fn an_address_in_use_is_declined() {
    let mut network = Network::start(&[], |client| client.neighbors.push(ADDRESS)).await;
    network.exchange(Kind::Discover).await;
    network.exchange(Kind::Request).await;
    assert_eq!(network.exchange(Kind::Decline).await.requested, Some(ADDRESS));
    network.wait().await;
    assert_eq!((network.now, network.runner.handlers().interface), (Time::from_secs(10), None));
    network.exchange(Kind::Discover).await;
}

#[test]
fn messages_have_the_layout_of_the_rfc() {
    let ack = Message::new(Kind::Ack, 0x0102_0304, [2, 0, 0, 0, 0, 9]);
    let ack = Message { yiaddr: ADDRESS, server: Some(IDENTIFIER), lease_seconds: Some(600), ..ack };
    let bytes = ack.encode();
    assert_eq!(bytes[..8], [2, 1, 6, 0, 1, 2, 3, 4]);
    assert_eq!(bytes[16..20], [192, 0, 2, 50]);
    assert_eq!(bytes[28..34], [2, 0, 0, 0, 0, 9]);
    assert_eq!(bytes[236..256], [99, 130, 83, 99, 53, 1, 5, 54, 4, 192, 0, 2, 1, 51, 4, 0, 0, 2, 88, 255]);
    assert_eq!((bytes.len(), Message::decode(&bytes)), (300, Some(ack)));
    assert!((0..256).all(|length| Message::decode(&bytes[..length]).is_none()));
}
