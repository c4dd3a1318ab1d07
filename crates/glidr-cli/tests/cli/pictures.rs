//! `render`, `plot`, and the viewer's server. The viewers themselves are tested in tests/viewer.

use std::io::{BufRead, BufReader, Read};
use std::net::TcpStream;

use super::*;

fn written(arguments: &str, name: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    glidr_in(folder.path(), &format!("{arguments} -o {name}"), "").succeeds();
    std::fs::read(folder.path().join(name)).unwrap()
}

#[test]
fn a_picture_has_the_size_asked_for() {
    let png = written("render gosper-gun -g 1e12 --size 300x200", "a.png");
    assert_eq!(png[16..24], [0, 0, 1, 44, 0, 0, 0, 200]);
    let gif = written("render glider --region -2,-1,10,5 --cell-size 3 --frames 2", "a.gif");
    assert_eq!(gif[..10], *b"GIF89a\x1e\0\x0f\0");
}

#[test]
fn wrong_requests_are_refused_before_the_run() {
    glidr("render acorn -g 1e999 -o a.jpg").fails(1, "use .png, .svg or .gif");
    glidr("render acorn -o a.png --frames 3").fails(2, ".gif");
    glidr("plot acorn -g 1e999 -o a.png").fails(1, ".svg or .csv");
    glidr("plot acorn").fails(2, "-g 1000");
}

#[test]
fn a_plot_has_the_exact_populations() {
    assert_eq!(written("plot r-pentomino -g 2", "a.csv"), b"generation,population\n0,5\n1,6\n2,7\n");
    let far = glidr("plot gosper-gun -g 1e12 --points 20 --json").succeeds();
    assert!(far.ends_with("{\"generation\":1000000000000,\"population\":166666666713}\n"), "{far}");
    assert!(glidr("plot acorn -g 6000").succeeds().contains("1,200│"));
}

#[test]
fn a_chart_has_labelled_axes_and_a_name_that_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    glidr_in(folder.path(), "plot - -g 1e9 -o a.svg", "#N <b>\n3o!").succeeds();
    let svg = std::fs::read_to_string(folder.path().join("a.svg")).unwrap();
    for text in ["&lt;b&gt;", "Generation (logarithmic)", "1e8"] {
        assert!(svg.contains(text), "{text} is not in {svg}");
    }
}

#[test]
fn the_server_answers_only_its_own_page() {
    let mut viewer = command(Path::new("."), "view --no-open --paused").spawn().unwrap();
    let address = BufReader::new(viewer.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let (host, secret) = address.strip_prefix("http://").unwrap().split_once('/').unwrap();
    // A path that starts with `~` lacks the secret.
    let status = |line: &str, headers: &str, body: &str| {
        let mut link = TcpStream::connect(host).unwrap();
        let line = line.replacen(" /", &format!(" /{secret}"), 1).replace("~", "/");
        let request = format!("{line} HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        link.write_all(request.as_bytes()).unwrap();
        let mut start = [0; 12];
        link.read_exact(&mut start).unwrap();
        String::from_utf8_lossy(&start[9..]).into_owned()
    };
    let own = format!("Host: {host}");
    let statuses = [
        status("GET /", &own, ""),
        status("POST /api/command", &format!("{own}\r\nOrigin: http://{host}"), "\"play\""),
        status("GET ~", &own, ""),
        status("GET ~main.js", &own, ""),
        status("POST ~api/command", &own, "\"play\""),
        status("GET /", "Host: other.example", ""),
        status("POST /api/command", &format!("{own}\r\nOrigin: http://other.example"), "\"play\""),
        status("POST /api/command", &format!("{own}\r\nOrigin: http://127.0.0.1:1"), "\"play\""),
        status("GET /api/command", &own, ""),
        status("GET /../Cargo.toml", &own, ""),
        status("POST /api/command", &own, r#"{"open":"../../examples/glider.txt"}"#),
        status("POST /api/frame", &own, &" ".repeat(66_000)),
    ];
    viewer.kill().and_then(|()| viewer.wait()).unwrap();
    assert!(host.starts_with("127.0.0.1:"));
    assert_eq!(statuses.join(" "), "200 200 403 403 403 403 403 403 405 404 400 413");
}

#[test]
fn completions_and_manual_pages_know_the_options() {
    assert!(glidr("completions bash").succeeds().contains("--checkpoint-every"));
    let folder = tempfile::tempdir().unwrap();
    glidr_in(folder.path(), "man .", "").succeeds();
    assert!(std::fs::read_to_string(folder.path().join("glidr-render.1")).unwrap().contains("theme"));
}

#[test]
fn a_period_map_is_written_although_nobody_reads_its_key() {
    let folder = tempfile::tempdir().unwrap();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    command(folder.path(), "render pulsar --periods -o map.png").stdout(writer).status().unwrap();
    assert!(folder.path().join("map.png").exists());
}
