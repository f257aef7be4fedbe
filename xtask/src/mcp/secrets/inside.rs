//! Finds the credentials inside a URL or a connection string, which are secret whatever the whole is called.

use super::guess::{is_token_in_path, names_a_credential};

/// The password in `scheme://user:password@host` or `user:password@host`, alone and with its user.
pub(super) fn passwords(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for word in text.split_whitespace() {
        let (is_url, rest) = match word.split_once("://") {
            Some((_, rest)) => (true, rest),
            None => (false, word),
        };
        let authority = rest.split(['/', '?']).next().unwrap_or(rest);
        let login = match authority.rsplit_once('@') {
            Some((login, _)) => Some(login),
            // A password may hold a bare `/` or `?`. Then what stands before that is no host with a port.
            None if has_colon_without_port(authority) => {
                rest.rsplit_once('@').map(|(login, _)| login)
            }
            None => None,
        };
        let Some(login) = login else { continue };
        match login.split_once(':') {
            // Without a password, the user is the token.
            None if is_url => found.push(login),
            None => {}
            Some((_, password)) if is_url => found.extend([login, password]),
            // Oracle writes `jdbc:oracle:thin:user/password@host`.
            Some(("jdbc", rest)) => {
                found.extend(rest.split_once('/').map(|(_, password)| password))
            }
            // These name a package or an address, as in `npm:name@1.0`.
            Some(("npm" | "jsr" | "github" | "mailto" | "pkg", _)) => {}
            // A path has a colon after its drive, and a list of paths between them.
            Some((_, path)) if path.starts_with(['\\', '/']) => {}
            Some((_, password)) => found.push(password),
        }
    }
    found
}

fn has_colon_without_port(authority: &str) -> bool {
    let last = authority.rsplit_once(':');
    last.is_some_and(|(_, port)| port.parse::<u16>().is_err() && !port.ends_with(']'))
}

/// The values of those `name=value` pairs that are named like credentials, as in `Server=db;Password=...`,
/// `host=db password=...` and a URL's query.
pub(super) fn named_values(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for (at, _) in text.match_indices('=') {
        let (before, value) = (text[..at].trim_end(), text[at + 1..].trim_start());
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.');
        let lead = before.trim_end_matches(is_in_name);
        let name = &before[lead.len()..];
        // Here `PWD` is ODBC's word for a password.
        if !names_a_credential(&name.to_ascii_lowercase()) {
            continue;
        }
        let up_to = |ends: &[char]| value.split(ends).next().unwrap_or(value);
        match value.chars().next() {
            Some(quote @ ('\'' | '"')) => found.extend(value[1..].split(quote).next()),
            Some('{') => found.extend(value[1..].split('}').next()),
            _ if lead.ends_with(['?', '&']) => found.push(up_to(&['&', '#', ' '])),
            // Each kind of string has its own separator, and allows the others in a value.
            _ => found.extend([up_to(&[';']), up_to(&[';', ' ']), up_to(&[';', ','])]),
        }
    }
    found
}

/// The members of JSON text that are named like credentials, as in `--config '{"apiKey": "..."}'`.
pub(super) fn json_members(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let members = regex::regex!(r#""([^"]+)"\s*:\s*"((?:[^"\\]|\\.)*)""#).captures_iter(text);
    members
        .map(|member| member.extract().1)
        .filter_map(|[name, value]| names_a_credential(name).then_some((name, value)))
}

/// The tokens in the path of each HTTP URL, where hosted servers and webhooks often have them.
pub(super) fn path_tokens(text: &str) -> Vec<&str> {
    let urls = text.split_whitespace().filter_map(|word| {
        let (scheme, rest) = word.split_once("://")?;
        let scheme = scheme.to_ascii_lowercase();
        (scheme.ends_with("http") || scheme.ends_with("https")).then_some(rest)
    });
    let without_queries = urls.filter_map(|url| url.split(['?', '#']).next());
    let segments = without_queries.flat_map(|url| url.split('/').skip(1));
    segments
        .filter(|segment| is_token_in_path(segment))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_password_of_each_kind_of_connection_string_is_found() {
        for (text, password) in [
            ("postgres://me:s3/cr?et@db:5432/app", "s3/cr?et"),
            ("redis://:p@ss@cache", "p@ss"),
            ("me:s3cret@tcp(db:3306)/app", "s3cret"),
            ("jdbc:oracle:thin:scott/s3cret@db:1521:orcl", "s3cret"),
            (
                "Server=db;User Id=sa;Password=two words&more;",
                "two words&more",
            ),
            ("Driver={SQL};UID=sa;PWD={a;b=c}", "a;b=c"),
            ("host=db password = 'two words' user=me", "two words"),
            ("host=db password=s3cret user=me", "s3cret"),
            ("cache:6380,password=s3cret,ssl=True", "s3cret"),
            (
                "AccountName=a;AccountKey=Zm9v/YmFy==;Suffix=net",
                "Zm9v/YmFy==",
            ),
            (
                "jdbc:postgresql://db/app?user=me&password=s3cret&ssl=1",
                "s3cret",
            ),
        ] {
            let found = [passwords(text), named_values(text)].concat();
            assert!(found.contains(&password), "{text}: {found:?}");
        }
    }

    #[test]
    fn addresses_and_packages_have_no_password() {
        for text in [
            "https://registry.test:8080/@scope/name",
            "http://[::1]/a@b",
            "me@example.test",
            "git@example.test:team/repo.git",
            "npm:server-name@1.2.3",
            r"C:\Users\me\@scope\server.js",
            "/usr/bin:/opt/homebrew/opt/node@22/bin",
            "registry.test/image:version-1@sha256:00",
            "Server=db;Database=orders",
        ] {
            assert_eq!(
                [passwords(text), named_values(text)].concat(),
                [""; 0],
                "{text}"
            );
        }
    }
}
