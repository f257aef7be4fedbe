//! The URL and headers of an HTTP server, checked without ever quoting a value.

use super::secrets::Secrets;
use super::variables;
use crate::error::Error;
use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use ureq::http::header::AUTHORIZATION;
use ureq::http::{HeaderMap, HeaderName, HeaderValue, Uri};

const HTTP: (&str, u16) = ("http", 80);
const HTTPS: (&str, u16) = ("https", 443);

/// An HTTP server, with the user's headers.
pub(crate) struct Remote {
    /// Without a user and password, which become a header.
    pub(super) url: Uri,
    pub(super) headers: HeaderMap,
    pub(super) secrets: Secrets,
}

/// Splits the values of `--header`.
pub(crate) fn split_headers(headers: &[String]) -> Result<Vec<(String, String)>, Error> {
    const FORM: &str = r#"`--header` takes a name and a value as one quoted word: --header "Authorization: Bearer $TOKEN""#;
    let split = |header: &String| {
        let (name, value) = header.split_once(':')?;
        let (name, value) = (name.trim(), value.trim());
        let is_valid = !value.is_empty() && HeaderName::try_from(name).is_ok();
        is_valid.then(|| (name.to_owned(), value.to_owned()))
    };
    let pairs: Option<_> = headers.iter().map(split).collect();
    pairs.ok_or_else(|| Error::new(FORM))
}

impl Remote {
    pub(crate) fn new(url: &str, given: &[(String, String)]) -> Result<Self, Error> {
        let mut secrets = Secrets::of_environment();
        let url = variables::fill(url.trim(), &mut secrets)?;
        secrets.add_url(&url);
        let (url, user) = parse(&url).ok_or_else(|| {
            Error::new("the URL is not valid; write it as `http://HOST[:PORT]/PATH` or `https://...`, and percent-encode special characters")
        })?;
        let mut headers = HeaderMap::new();
        for (name, value) in given {
            let value = variables::fill(value, &mut secrets)?;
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
            if !user.contains(':') {
                credentials.push(b':');
            }
            let basic = format!("Basic {}", BASE64_STANDARD.encode(credentials));
            secrets.add_header("Authorization", &basic);
            if let Ok(value) = HeaderValue::try_from(basic) {
                headers.entry(AUTHORIZATION).or_insert(value);
            }
        }
        Ok(Self {
            url,
            headers,
            secrets,
        })
    }

    /// The URL, without secrets.
    pub(crate) fn name(&self) -> String {
        let url = display(&self.url);
        self.secrets.distinctive.apply(&url).into_owned()
    }
}

/// Whether `url` may see a secret that belongs to `owner`: it has the same origin, or is that origin's HTTPS form.
pub(super) fn trusts(owner: &Uri, url: &Uri) -> bool {
    let origin = |url: &Uri| match url.scheme_str() {
        Some("https") => (HTTPS.0, url.port_u16().unwrap_or(HTTPS.1)),
        _ => (HTTP.0, url.port_u16().unwrap_or(HTTP.1)),
    };
    let host = |url: &Uri| url.host().map(str::to_ascii_lowercase);
    let (from, to) = (origin(owner), origin(url));
    host(owner) == host(url) && (from == to || (from, to) == (HTTP, HTTPS))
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
    // The queries are left out of it, as real ones hold characters that the standard does not allow.
    let (path, query) = location.split_at(location.find('?').unwrap_or(location.len()));
    let base = base.to_string();
    let base = fluent_uri::Uri::parse(base.split('?').next()?).ok()?;
    let url = fluent_uri::UriRef::parse(path)
        .ok()?
        .resolve_against(&base)
        .ok()?;
    parse(&format!("{url}{query}")).map(|(url, _)| url)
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
    fn a_location_is_resolved_as_a_browser_does() {
        let base = Uri::from_static("http://a.test/x/y/mcp?f[a]=1");
        for (location, url) in [
            ("../v2/./mcp", "http://a.test/x/v2/mcp"),
            ("mcp/?f[a]=1", "http://a.test/x/y/mcp/?f[a]=1"),
            ("?b", "http://a.test/x/y/mcp?b"),
        ] {
            assert_eq!(resolve(&base, location).unwrap(), url);
        }
    }

    #[test]
    fn headers_stay_with_their_origin() {
        let trusts = |from: &str, to: &str| {
            let (url, _) = parse(from).unwrap();
            trusts(&url, &resolve(&url, to).unwrap())
        };
        assert!(trusts("http://a.test/x/mcp", "other?next=http://b.test"));
        assert!(trusts("http://a.test/mcp", "https://A.test:443/mcp"));
        assert!(!trusts("https://a.test/mcp", "http://a.test/mcp"));
        assert!(!trusts("https://a.test/mcp", "https://a.test:8443/mcp"));
        assert!(!trusts("https://a.test/mcp", "//b.test/mcp"));
        assert!(!trusts("https://a.test/mcp", "https://a.test@b.test/mcp"));
    }
}
