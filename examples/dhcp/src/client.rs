//! What the client does. The policy says when.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use policy_core::runner::Due;
use tokio::net::UdpSocket;

use crate::clock::Time;
use crate::lease::{Lease, Terms};
use crate::message::{Kind, LONGEST, Message};

policy_core::policy!(
    file = "../policies/dhcp.policy",
    handlers(
        payloads(offer: Terms, ack: Terms),
        data(offered: Terms, leased: Lease),
        asks(make_offered(now), make_leased(leased), send_reboot_request(now), send_renew(now), send_rebind(now)),
        async(send_discover, send_request, send_reboot_request, send_renew, send_rebind, send_decline, send_release),
    ),
);

const HARDWARE: [u8; 6] = [0x02, 0, 0, 0, 0, 0x01];

pub struct Client {
    /// Connected to the server, which stands in for a broadcast too.
    socket: UdpSocket,
    xid: u32,
    /// When the request with this `xid` first went out. A lease counts from then.
    asked_at: Time,
    /// The address of the interface. A real client would set it in the operating system.
    pub interface: Option<Ipv4Addr>,
    /// The address to ask for after a restart.
    pub remembered: Option<Ipv4Addr>,
    /// The addresses that other hosts answer to. A real client would probe with ARP.
    pub neighbors: Vec<Ipv4Addr>,
}

impl Client {
    pub async fn connect(server: SocketAddr) -> io::Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        socket.connect(server).await?;
        Ok(Self { socket, xid: 0, asked_at: Time::ZERO, interface: None, remembered: None, neighbors: Vec::new() })
    }

    /// Waits for a reply to the latest request. Dropping the future loses none.
    pub async fn receive(&self) -> io::Result<Input> {
        let mut buffer = [0; LONGEST];
        loop {
            let length = self.socket.recv(&mut buffer).await?;
            if let Some(input) = self.input_of(&buffer[..length]) {
                return Ok(input);
            }
        }
    }

    fn input_of(&self, bytes: &[u8]) -> Option<Input> {
        let reply = Message::decode(bytes).filter(|reply| reply.xid == self.xid && reply.hardware == HARDWARE)?;
        match reply.kind {
            Kind::Offer => Terms::of(&reply).map(Input::Offer),
            Kind::Ack => Terms::of(&reply).map(Input::Ack),
            Kind::Nak => Some(Input::Nak),
            _ => None,
        }
    }

    fn message(&self, kind: Kind) -> Message {
        Message::new(kind, self.xid, HARDWARE)
    }

    fn new_request(&mut self, now: Time) -> Message {
        (self.xid, self.asked_at) = (fastrand::u32(..), now);
        self.message(Kind::Request)
    }

    /// A message that cannot be sent is one more lost packet, which the policy's timers make up for.
    /// As a `fallible` action it would stop the runner, and the lease would outlive its end.
    async fn send(&self, message: Message) {
        if let Err(error) = self.socket.send(&message.encode()).await {
            println!("client: cannot send: {error}");
        }
    }
}

impl Handlers for Client {
    type Instant = Time;

    fn instant_after(now: Time, duration: Duration) -> Option<Time> {
        now.checked_add(duration)
    }

    // Guards.

    fn remembers_lease(&self) -> bool {
        self.remembered.is_some()
    }

    fn offer_acceptable(&self, offer: &Terms) -> bool {
        !offer.address.is_unspecified() && !offer.length.is_zero()
    }

    fn address_free(&self, ack: &Terms) -> bool {
        !self.neighbors.contains(&ack.address)
    }

    // The states' values.

    fn make_offered(&mut self, offer: &Terms, now: Time) -> Terms {
        self.asked_at = now;
        *offer
    }

    fn make_leased(&mut self, ack: &Terms, old: Option<&mut Lease>) -> Lease {
        Lease {
            address: ack.address,
            server: ack.server,
            renew_at: self.asked_at + ack.t1,
            rebind_at: self.asked_at + ack.t2,
            ends_at: self.asked_at + ack.length,
            renewals: old.map_or(0, |old| old.renewals + 1),
        }
    }

    // Messages, with the fields of RFC 2131, table 5.

    async fn send_discover(&mut self) {
        self.xid = fastrand::u32(..);
        self.send(self.message(Kind::Discover)).await;
    }

    async fn send_request(&mut self, offer: &mut Terms) {
        let request = self.message(Kind::Request);
        self.send(Message { requested: Some(offer.address), server: Some(offer.server), ..request }).await;
    }

    async fn send_reboot_request(&mut self, now: Time) {
        let request = self.new_request(now);
        self.send(Message { requested: self.remembered, ..request }).await;
    }

    async fn send_renew(&mut self, now: Time, lease: &mut Lease) {
        let request = self.new_request(now);
        self.send(Message { ciaddr: lease.address, ..request }).await;
    }

    /// On a real network this is a broadcast, and a renewal goes to `lease.server` alone.
    async fn send_rebind(&mut self, now: Time, lease: &mut Lease) {
        self.send_renew(now, lease).await;
    }

    async fn send_decline(&mut self, ack: &Terms) {
        let decline = self.message(Kind::Decline);
        self.send(Message { requested: Some(ack.address), server: Some(ack.server), ..decline }).await;
    }

    async fn send_release(&mut self, lease: &mut Lease) {
        self.xid = fastrand::u32(..);
        self.send(Message { ciaddr: lease.address, server: Some(lease.server), ..self.message(Kind::Release) }).await;
    }

    // The interface, and what outlasts a restart.

    fn configure(&mut self, ack: &Terms) {
        println!("client: using {}", ack.address);
        self.interface = Some(ack.address);
    }

    fn deconfigure(&mut self, lease: &mut Lease) {
        println!("client: no longer using {}", lease.address);
        self.interface = None;
    }

    fn record_lease(&mut self, _ack: &Terms, lease: &mut Lease) {
        let news = if lease.renewals == 0 { "leased" } else { "renewed" };
        println!("client: {news} until {} s", lease.ends_at.as_secs());
        self.remembered = Some(lease.address);
    }

    fn forget_lease(&mut self) {
        self.remembered = None;
    }

    // Named durations.

    fn backoff(&mut self, _now: Time, vars: Vars) -> Due<Time> {
        Due::In(Duration::from_millis((4000 << vars.retries) - 1000 + fastrand::u64(..=2000)))
    }

    fn t1(&mut self, _now: Time, _vars: Vars, lease: &Lease) -> Due<Time> {
        Due::At(lease.renew_at)
    }

    fn t2(&mut self, _now: Time, _vars: Vars, lease: &Lease) -> Due<Time> {
        Due::At(lease.rebind_at)
    }

    fn lease(&mut self, _now: Time, _vars: Vars, lease: &Lease) -> Due<Time> {
        Due::At(lease.ends_at)
    }

    fn half_to_t2(&mut self, now: Time, _vars: Vars, lease: &Lease) -> Due<Time> {
        halfway(now, lease.rebind_at)
    }

    fn half_to_expiry(&mut self, now: Time, _vars: Vars, lease: &Lease) -> Due<Time> {
        halfway(now, lease.ends_at)
    }
}

fn halfway(now: Time, end: Time) -> Due<Time> {
    Due::In((end.saturating_sub(now) / 2).max(Duration::from_secs(60)))
}
