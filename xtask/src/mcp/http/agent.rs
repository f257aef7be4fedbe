//! Sets up the HTTP client: proxies, certificates, and what the transport does by itself.

use crate::error::Error;
use proxyvars::NoProxy;
use std::net::Ipv6Addr;
use std::sync::LazyLock;
use ureq::http::Uri;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Proxy, ProxyProtocol};

/// An agent with connections of its own. Each request brings its [`Route`].
pub(in crate::mcp) fn new() -> Agent {
    let config = Agent::config_builder()
        .http_status_as_error(false)
        // ureq would turn a redirected POST into a GET, and pass custom headers on to any host.
        .max_redirects(0)
        // A POST cannot be repeated when the server has closed an idle connection under it.
        .max_idle_connections(0)
        .user_agent(concat!("tooldef/", env!("CARGO_PKG_VERSION")));
    config.build().new_agent()
}

/// How one URL is reached. A redirect can change both parts.
pub(in crate::mcp) struct Route {
    pub(super) proxy: Option<Proxy>,
    pub(super) tls: TlsConfig,
}

impl Route {
    /// It fails if there is no way to `url`. Ask early, so that the user hears of that before any request.
    pub(in crate::mcp) fn to(url: &Uri) -> Result<Self, Error> {
        static TLS: LazyLock<Result<TlsConfig, String>> = LazyLock::new(trust_the_system);
        let proxy = proxy_for(url, |name| std::env::var(name).ok())?;
        let needs_tls = url.scheme_str() == Some("https")
            || proxy.as_ref().map(Proxy::protocol) == Some(ProxyProtocol::Https);
        let tls = if needs_tls {
            TLS.clone().map_err(Error::new)?
        } else {
            TlsConfig::default()
        };
        Ok(Self { proxy, tls })
    }
}

/// The proxy that curl would choose from the `environment`, but none for this machine itself.
fn proxy_for(
    url: &Uri,
    environment: impl Fn(&str) -> Option<String>,
) -> Result<Option<Proxy>, Error> {
    let variable = |name: &str| {
        [name.to_owned(), name.to_uppercase()]
            .into_iter()
            .find_map(|name| {
                let value = environment(&name).filter(|value| !value.trim().is_empty())?;
                Some((name, value))
            })
    };
    let own_name = format!("{}_proxy", url.scheme_str().unwrap_or_default());
    let Some((name, proxy)) = variable(&own_name).or_else(|| variable("all_proxy")) else {
        return Ok(None);
    };
    let (_, exempt) = variable("no_proxy").unwrap_or_default();
    // To curl, neither case nor a leading dot matters, and an IPv6 address has no brackets.
    let respell = |host: &str| match host.parse::<Ipv6Addr>() {
        Ok(address) => format!("[{address}]"),
        Err(_) => host.trim_start_matches('.').to_owned(),
    };
    let hosts = exempt.split([',', ' ']).chain(["localhost"]);
    let exempt = Vec::from_iter(hosts.map(respell)).join(",");
    if NoProxy::from(exempt.to_lowercase()).matches(&url.to_string().to_lowercase()) {
        return Ok(None);
    }
    // The value may hold a password, so it is not quoted.
    Proxy::new(proxy.trim()).map(Some).map_err(|_| {
        Error::new(format!(
            "`{name}` names no proxy that can be used; write it as `http://HOST:PORT`, `https://...` or `socks5://...`, or put the server's host in `no_proxy`"
        ))
    })
}

/// Trusts the authorities in `SSL_CERT_FILE` and `SSL_CERT_DIR`, or without those the system's.
fn trust_the_system() -> Result<TlsConfig, String> {
    let found = rustls_native_certs::load_native_certs();
    if found.certs.is_empty() {
        let cause = found.errors.first().map(|error| format!(" ({error})"));
        return Err(format!(
            "no certificate authority was found{}; name a PEM file in SSL_CERT_FILE or a folder of them in SSL_CERT_DIR, or unset both and install the system's `ca-certificates`",
            cause.unwrap_or_default()
        ));
    }
    let roots = found
        .certs
        .iter()
        .map(|der| Certificate::from_der(der).to_owned());
    Ok(TlsConfig::builder()
        .root_certs(RootCerts::from(roots))
        .build())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The host of the proxy for `url`, under `variables` such as `a=1;b=2`. Nothing is connected to.
    fn chosen(url: &'static str, variables: &str) -> Result<Option<String>, Error> {
        let environment = |name: &str| {
            let mut pairs = variables.split(';').filter_map(|pair| pair.split_once('='));
            Some(pairs.find(|pair| pair.0 == name)?.1.to_owned())
        };
        let proxy = proxy_for(&Uri::from_static(url), environment)?;
        Ok(proxy.map(|proxy| proxy.host().to_owned()))
    }

    #[test]
    fn the_variable_of_the_scheme_goes_before_all_proxy() {
        for (url, variables, proxy) in [
            (
                "https://a.test",
                "all_proxy=socks5://all;https_proxy=own",
                Some("own"),
            ),
            (
                "https://a.test",
                "ALL_PROXY=socks5://all;https_proxy=",
                Some("all"),
            ),
            (
                "https://a.test",
                "HTTPS_PROXY=upper;https_proxy=lower",
                Some("lower"),
            ),
            ("https://a.test", "http_proxy=other", None),
            ("http://a.test", "HTTPS_PROXY=other", None),
            ("http://localhost:1", "http_proxy=own", None),
            ("http://[::1]:1", "http_proxy=own", None),
        ] {
            assert_eq!(
                chosen(url, variables).unwrap().as_deref(),
                proxy,
                "{variables}"
            );
        }
    }

    #[test]
    fn no_proxy_covers_subdomains_and_ranges() {
        for (url, exempt, is_direct) in [
            ("http://mcp.A.test", "b.test, a.test", true),
            ("http://a.test", ".A.test", true),
            ("http://nota.test", "a.test", false),
            ("http://192.0.2.7:8080", "192.0.2.0/24", true),
            ("http://198.51.100.7", "192.0.2.0/24", false),
            ("http://[2001:db8::7]", "2001:db8::/32", true),
            ("http://[2001:db8::7]", "2001:db8::7", true),
            ("http://192.0.2.7", "*", true),
        ] {
            let proxy = chosen(url, &format!("http_proxy=own;NO_PROXY={exempt}")).unwrap();
            assert_eq!(proxy.is_none(), is_direct, "{url} under {exempt}");
        }
    }
}
