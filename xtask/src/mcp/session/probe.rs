//! Connects as the clients do that try revision 2026-07-28 before `initialize`.

use super::{Listing, STATELESS, Session};
use crate::error::Error;
use crate::mcp::pages::Pages;
use std::time::{Duration, Instant};
use tooldef_core::schema::read::strings;

/// How long a server may be silent after `server/discover`, beyond twice what it took to start and answer `initialize`.
const PATIENCE: Duration = Duration::from_secs(5);

impl Session<'_> {
    /// Ends this session, and starts the server again with `server/discover` as its first message.
    ///
    /// There is no listing if the server says that it is an old one, or if this session was already of that era or of a
    /// chosen revision.
    pub(crate) fn close_and_probe(self) -> Result<Option<Listing>, Error> {
        let (live, greeting_took) = (self.live, self.greeting_took);
        let has_other_era = live.settings.protocol.is_none() && self.revision != STATELESS;
        self.close();
        if !has_other_era {
            return Ok(None);
        }
        let patience = live.timeout().min(PATIENCE + greeting_took * 2);
        let mut probe = Session::connect(live, STATELESS, Instant::now() + patience)?;
        let outcome = match probe.greet() {
            Ok(()) if strings(&probe.handshake["supportedVersions"]).any(|it| it == STATELESS) => {
                probe.deadline = Instant::now() + live.timeout();
                probe.read_pages()
            }
            // The official clients go on with `initialize` after any other result, and after any refusal.
            Ok(()) => return Ok(None),
            Err(failure) if failure.is_refusal() => return Ok(None),
            Err(failure) => Err(failure),
        };
        let mut listing = match outcome {
            Ok(pages) => probe.listing(pages, None),
            Err(cause) => probe.listing(Pages::default(), Some(cause.reason.replace('\n', ". "))),
        };
        let handshake = &mut listing.exchange.handshake;
        handshake.take_if(|handshake| handshake.is_null());
        Ok(Some(listing))
    }
}
