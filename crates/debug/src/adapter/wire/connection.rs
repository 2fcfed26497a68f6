//! Messages to and from one peer.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::decoder::{Decoder, Flaw};
use super::request::Request;

/// A message that has stopped short for this long is looked at as it is.
const STALLED: Duration = Duration::from_millis(500);
/// In characters. An error may quote what it was sent.
const LONGEST_ERROR: usize = 2000;

/// The requests whose failure needs a notice. That of a hover or a watch is shown in its place.
const BUTTONS: [&str; 9] =
    ["launch", "attach", "restart", "next", "stepIn", "stepOut", "stepBack", "reverseContinue", "goto"];

/// What carries the bytes.
pub trait Link: Send {
    /// What has arrived, after waiting up to `patience` for something to. `None` once the peer has gone.
    fn receive(&mut self, patience: Duration) -> Option<Vec<u8>>;

    /// A failure shows as the peer's having gone.
    fn send(&mut self, bytes: Vec<u8>);
}

pub(crate) struct Connection {
    link: Box<dyn Link>,
    decoder: Decoder,
    /// Whether the decoder may hold another message.
    has_backlog: bool,
    /// When bytes last came, until what they left unfinished has been looked at.
    last_arrival: Option<Instant>,
    has_ended: bool,
    /// Until a whole request has come, a flaw ends the connection. So a web page cannot follow its HTTP with requests.
    is_wary: bool,
    sent: u64,
    /// Events that wait for the response to the request in hand.
    held_events: Option<Vec<Value>>,
}

impl Connection {
    pub(crate) fn new(link: Box<dyn Link>) -> Self {
        Self {
            link,
            decoder: Decoder::default(),
            has_backlog: false,
            last_arrival: None,
            has_ended: false,
            is_wary: false,
            sent: 0,
            held_events: None,
        }
    }

    /// For a peer that might be any program on this computer.
    pub(crate) fn wary(link: Box<dyn Link>) -> Self {
        Self { is_wary: true, ..Self::new(link) }
    }

    /// Whether the peer has gone, and all that it sent has been taken.
    pub(crate) fn has_ended(&self) -> bool {
        self.has_ended && !self.has_backlog
    }

    /// Returns when there may be a message, or after `patience`.
    pub(crate) fn wait(&mut self, patience: Duration) {
        if self.has_backlog || self.has_ended {
            return;
        }
        match self.link.receive(patience) {
            Some(bytes) if bytes.is_empty() => return,
            Some(bytes) => self.decoder.push(&bytes),
            None => self.has_ended = true,
        }
        self.last_arrival = Some(Instant::now());
        self.has_backlog = true;
    }

    /// The next message that has come. A flawed one is answered here, and gives `None`.
    pub(crate) fn next_message(&mut self) -> Option<Value> {
        self.wait(Duration::ZERO);
        let flaw = match self.has_backlog.then(|| self.decoder.next_message()).flatten() {
            Some(Ok(message)) => return Some(message),
            Some(Err(flaw)) => Some(flaw),
            None => self.unfinished_message(),
        };
        let Flaw { cause, body } = flaw?;
        self.reject(&body.unwrap_or_default(), &cause);
        None
    }

    fn unfinished_message(&mut self) -> Option<Flaw> {
        self.has_backlog = false;
        if self.has_ended {
            return self.decoder.finish();
        }
        self.last_arrival.take_if(|arrival| arrival.elapsed() > STALLED)?;
        self.decoder.give_up_on_whole_body()
    }

    /// The next request that has come. Any other message is answered here, and gives `None`.
    pub(crate) fn next_request(&mut self) -> Option<Request> {
        let message = self.next_message()?;
        let request = Request::parse(&message).map_err(|error| self.reject(&message, &error.to_string())).ok()?;
        self.is_wary = false;
        Some(request)
    }

    fn reject(&mut self, message: &Value, cause: &str) {
        let text = format!("a malformed message was ignored: {cause}");
        self.refuse(&Request::salvaged(message), &text);
        // A client cannot show a response that it cannot match with a request.
        self.event("output", json!({"category": "console", "output": shortened(&text) + "\n"}));
        if self.is_wary {
            self.decoder = Decoder::default();
            self.has_ended = true;
        }
    }

    /// Gives a message its number, and sends it.
    pub(crate) fn send(&mut self, mut message: Value) {
        self.sent += 1;
        if let Value::Object(fields) = &mut message {
            fields.insert("seq".to_owned(), self.sent.into());
        }
        self.write(&message);
    }

    /// Sends another's request, under its own number.
    pub(crate) fn pass_on(&mut self, request: &Request) {
        self.write(&request.to_message());
    }

    fn write(&mut self, message: &Value) {
        let body = message.to_string();
        self.link.send(format!("Content-Length: {}\r\n\r\n{body}", body.len()).into_bytes());
    }

    /// Keeps events back until the next response, which they are to follow.
    pub(crate) fn hold_events(&mut self) {
        self.held_events.get_or_insert_default();
    }

    pub(crate) fn event(&mut self, name: &str, body: Value) {
        let event = json!({"type": "event", "event": name, "body": body});
        match &mut self.held_events {
            Some(held) => held.push(event),
            None => self.send(event),
        }
    }

    pub(crate) fn answer(&mut self, request: &Request, body: Value) {
        self.respond(request, json!({"success": true, "body": body}));
    }

    pub(crate) fn refuse(&mut self, request: &Request, cause: &str) {
        let text = shortened(cause);
        let is_news = BUTTONS.contains(&request.command.as_str());
        let error = json!({"id": 1, "format": text, "showUser": is_news});
        self.respond(request, json!({"success": false, "message": text, "body": {"error": error}}));
    }

    fn respond(&mut self, request: &Request, mut response: Value) {
        response["type"] = "response".into();
        response["request_seq"] = request.seq.into();
        response["command"] = shortened(&request.command).into();
        self.send(response);
        self.held_events.take().into_iter().flatten().for_each(|event| self.send(event));
    }
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(LONGEST_ERROR) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
