//! An error message that a constant can build and raise.

/// The message of a failed check.
pub struct Refusal {
    bytes: [u8; Self::CAPACITY],
    length: usize,
}

impl Refusal {
    const CAPACITY: usize = 1024;

    pub(crate) const fn new(parts: &[&str]) -> Self {
        let mut refusal = Self {
            bytes: [0; Self::CAPACITY],
            length: 0,
        };
        refusal.push(parts);
        refusal
    }

    /// Appends each part that still fits.
    pub(crate) const fn push(&mut self, mut parts: &[&str]) {
        while let [part, rest @ ..] = parts {
            if part.len() <= Self::CAPACITY - self.length {
                let (_, free) = self.bytes.split_at_mut(self.length);
                free.split_at_mut(part.len())
                    .0
                    .copy_from_slice(part.as_bytes());
                self.length += part.len();
            }
            parts = rest;
        }
    }

    pub(crate) const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.length).0) {
            Ok(message) => message,
            Err(_) => "",
        }
    }

    /// Fails the build at the caller, if there is a refusal.
    #[track_caller]
    pub const fn raise(refusal: Option<Self>) {
        if let Some(refusal) = refusal {
            panic!("{}", refusal.as_str());
        }
    }
}
