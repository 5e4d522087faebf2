//! A DHCP client on tokio. `cargo run -p dhcp` gets a lease, renews it and gives it back.
//!
//! Its server runs in the same process, on loopback, and loses the first try of each request.
//! Neither needs privileges, or touches the host's network settings.

mod client;
mod clock;
mod lease;
mod message;
mod server;
#[cfg(test)]
mod tests;

use std::error::Error;

use crate::client::{Client, Input, RunError, Runner};
use crate::clock::Clock;
use crate::server::Server;

type Result<T = ()> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result {
    let mut server = Server::bind(&[1, 3, 5]).await?;
    let client = Client::connect(server.address()?).await?;
    tokio::try_join!(hold_a_lease(client), async { Ok(server.serve_until_released().await?) })?;
    Ok(())
}

async fn hold_a_lease(client: Client) -> Result {
    let clock = Clock::start();
    let mut runner = Runner::new(client, clock.now()).await;
    runner.handle(Input::Start, clock.now()).await?;

    while runner.data().leased.is_none_or(|lease| lease.renewals == 0) {
        // Only the waits race. The steps come after, so none is dropped halfway.
        tokio::select! {
            input = runner.handlers().receive() => match runner.handle(input?, clock.now()).await {
                // A second reply to a request that was sent twice, say.
                Err(RunError::Refused(refusal)) => println!("client: {refusal}"),
                handled => handled?,
            },
            () = clock.wait_for(runner.next_deadline()) => runner.poll(clock.now()).await?,
        }
    }
    Ok(runner.handle(Input::Release, clock.now()).await?)
}
