//! The URL and headers of an HTTP server, checked without ever quoting a value.

use super::secrets::Secrets;
use super::variables;
use crate::error::Error;
use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use ureq::http::header::AUTHORIZATION;
use ureq::http::{HeaderMap, HeaderName, HeaderValue, Uri};

pub(super) struct Endpoint {
    /// Without a user and password, which become a header.
    pub(super) url: Uri,
    /// The user's own.
    pub(super) headers: HeaderMap,
}

/// Splits the value of `--header`.
pub(super) fn split_header(header: &str) -> Result<(String, String), Error> {
    match header
        .split_once(':')
        .map(|(name, value)| (name.trim(), value.trim()))
    {
        Some((name, value)) if !value.is_empty() && HeaderName::try_from(name).is_ok() => {
            Ok((name.to_owned(), value.to_owned()))
        }
        _ => Err(Error::new(
            r#"`--header` takes a name and a value as one quoted word: --header "Authorization: Bearer $TOKEN""#,
        )),
    }
}

impl Endpoint {
    pub(super) fn new(
        url: &str,
        given: &[(String, String)],
        secrets: &mut Secrets,
    ) -> Result<Self, Error> {
        let url = variables::fill(url.trim(), secrets)?;
        secrets.add_url(&url);
        let (url, user) = parse(&url).ok_or_else(|| {
            Error::new("the URL is not valid; write it as `http://HOST[:PORT]/PATH` or `https://...`, and percent-encode special characters")
        })?;
        let mut headers = HeaderMap::new();
        for (name, value) in given {
            let value = variables::fill(value, secrets)?;
            // A token that is read from a file often ends in a line feed.
            let value = value.trim();
            secrets.add_header(name, value);
            let key = HeaderName::try_from(name).map_err(|_| {
                Error::new("a header's name has a character that HTTP does not allow")
            })?;
            let value = HeaderValue::try_from(value).map_err(|_| {
                Error::new(format!(
                    "the value of the header `{name}` has a line break or a control character"
                ))
            })?;
            headers.append(key, value);
        }
        if let Some(user) = user {
            let mut credentials: Vec<u8> = percent_decode_str(&user).collect();
            credentials.extend((!user.contains(':')).then_some(b':'));
            let basic = format!("Basic {}", BASE64_STANDARD.encode(credentials));
            secrets.add_header("Authorization", &basic);
            if let Ok(value) = HeaderValue::try_from(basic) {
                headers.entry(AUTHORIZATION).or_insert(value);
            }
        }
        Ok(Self { url, headers })
    }

    /// Whether `url` may see the user's headers: it has the same origin, or is that origin's HTTPS form.
    pub(super) fn trusts(&self, url: &Uri) -> bool {
        let origin = |url: &Uri| {
            let is_secure = url.scheme_str() == Some("https");
            (
                is_secure,
                url.port_u16().unwrap_or(if is_secure { 443 } else { 80 }),
            )
        };
        let host = |url: &Uri| url.host().map(str::to_ascii_lowercase);
        let (from, to) = (origin(&self.url), origin(url));
        host(&self.url) == host(url) && (from == to || (from, to) == ((false, 80), (true, 443)))
    }
}

/// An HTTP URL, and the user and password that are taken out of it.
fn parse(url: &str) -> Option<(Uri, Option<String>)> {
    let (scheme, rest) = url.split_once("://")?;
    let (authority, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    let (user, host) = match authority.rsplit_once('@') {
        Some((user, host)) => (Some(user.to_owned()), host),
        None => (None, authority),
    };
    let url: Uri = format!("{}://{host}{path}", scheme.to_ascii_lowercase())
        .parse()
        .ok()?;
    // A password with a bare `/` in it reads as a port, and must not be shown as one.
    let has_valid_port = url.port_u16().is_some() || url.host() == Some(host);
    (matches!(url.scheme_str(), Some("http" | "https")) && has_valid_port).then_some((url, user))
}

/// Where a `Location` header leads from `base`.
pub(super) fn resolve(base: &Uri, location: &str) -> Option<Uri> {
    let (scheme, authority, path) = (base.scheme_str()?, base.authority()?, base.path());
    let first_segment = location.split(['/', '?']).next().unwrap_or_default();
    let url = match location.as_bytes() {
        _ if first_segment.contains(':') => location.to_owned(),
        [b'/', b'/', ..] => format!("{scheme}:{location}"),
        [b'/', ..] => format!("{scheme}://{authority}{location}"),
        [b'?', ..] => format!("{scheme}://{authority}{path}{location}"),
        _ => format!(
            "{scheme}://{authority}{}/{location}",
            path.rsplit_once('/')?.0
        ),
    };
    parse(&url).map(|(url, _)| url)
}

/// `url` without its query, which may hold a key.
pub(super) fn display(url: &Uri) -> String {
    let text = url.to_string();
    match text.split_once('?') {
        Some((start, _)) => format!("{start}?..."),
        None => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headers_stay_with_their_origin() {
        let trusts = |from: &str, to: &str| {
            let endpoint = Endpoint::new(from, &[], &mut Secrets::default()).unwrap();
            endpoint.trusts(&resolve(&endpoint.url, to).unwrap())
        };
        assert!(trusts("http://a.test/x/mcp", "other?next=http://b.test"));
        assert!(trusts("http://a.test/mcp", "https://A.test:443/mcp"));
        assert!(!trusts("https://a.test/mcp", "http://a.test/mcp"));
        assert!(!trusts("https://a.test/mcp", "https://a.test:8443/mcp"));
        assert!(!trusts("https://a.test/mcp", "//b.test/mcp"));
        assert!(!trusts("https://a.test/mcp", "https://a.test@b.test/mcp"));
    }
}
